// The stated values come from SciPy 1.10.
import fc from "fast-check";
import { expect, test } from "vitest";
import { normalTails, student95 } from "../../../metrics/statistics/distributions.ts";
import { amongMany, proportion, rankCorrelation } from "../../../metrics/statistics/estimates.ts";
import { holm, mannWhitney } from "../../../metrics/statistics/rank-test.ts";
import { summarize } from "../../../metrics/statistics/summary.ts";

const xs = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8];
const ys = [2, 7, 1, 8, 2, 8, 1, 8, 2, 8, 4, 5];
const range = (from, length) => Array.from({ length }, (_, index) => from + index);
const near = (value) => expect.closeTo(value, 12);

test.each([
  [0, 1],
  [0.5, 0.6170750774519738],
  [-1.96, 0.04999579029644087],
  [3, 0.0026997960632601866],
  [6, 1.973175290075389e-9],
  [12, 3.552964224155306e-33],
])("the normal's tails beyond %d are 2 × norm.sf", (z, tails) => {
  expect(normalTails(z) / tails).toBeCloseTo(1, 12);
});

test.each([
  [1, 12.706204736432095],
  [2, 4.302652729911275],
  [5, 2.5705818366147395],
  [49, 2.009575234489209],
  [1000, 1.9623390808264074],
  [100_000, 1.9599877075346093],
])("Student's percentile at %d degrees is t.ppf", (degrees, percentile) => {
  expect(student95(degrees)).toBeCloseTo(percentile, 7);
});

test("the normal's tails are 0 where they underflow", () => {
  expect([40, -Infinity, NaN].map(normalTails)).toEqual([0, 0, NaN]);
});

test("a summary agrees with t.interval and NumPy, and leaves out what is not finite", () => {
  expect(summarize([NaN, ...xs, Infinity])).toEqual({
    count: 12,
    mean: { value: near(52 / 12), low: expect.closeTo(2.72291965, 7), high: expect.closeTo(5.94374702, 7) },
    sd: near(2.534608929251695),
    min: 1,
    max: 9,
    quartiles: { value: 4.5, low: 2.75, high: 5.25 },
  });
});

test("a summary neither overflows nor underflows", () => {
  for (const scale of [1e307, 1e-300]) {
    expect(summarize(xs.map((x) => x * scale)).sd / scale).toBeCloseTo(2.534608929251695, 12);
  }
});

test("a constant has no spread, one value no interval, and no values no mean", () => {
  expect(summarize([0.1, 0.1, 0.1])).toMatchObject({ mean: { value: 0.1, low: 0.1, high: 0.1 }, sd: 0 });
  expect(summarize([7])).toMatchObject({ mean: { value: 7, low: NaN }, sd: NaN, min: 7 });
  expect(summarize([])).toMatchObject({ count: 0, mean: { value: NaN }, sd: NaN, max: NaN });
});

test.each([
  [0, 10, 0, 0.27753279986288926],
  [3, 10, 0.10779126740630102, 0.6032218525388546],
  [6, 6, 0.6096657120978346, 1],
])("%d of %d has binomtest's Wilson interval", (successes, trials, low, high) => {
  expect(proportion(successes, trials)).toEqual({ value: successes / trials, low: near(low), high: near(high) });
});

test("a correlation's interval is Bonett and Wright's", () => {
  expect(rankCorrelation(xs, ys)).toMatchObject({ low: near(-0.4730946598459609), high: near(0.6635469204756994) });
  expect(rankCorrelation([1, 2, 3], [1, 3, 2])).toEqual({ value: 0.5, low: NaN, high: NaN });
});

test("a perfect correlation convinces only with enough pairs", () => {
  expect(rankCorrelation(range(0, 4), range(0, 4)).low).toBeLessThan(0);
  expect(rankCorrelation(range(0, 20), range(0, 20)).low).toBeGreaterThan(0.99);
});

test.each([
  [xs, ys, 69.5, 0.9070201869199784],
  [[0, 0, 0, 1, 1, 2, 4, 0, 3], [2, 5, 3, 3, 8, 1, 4, 6, 7, 4, 9], 10.5, 0.0031714482731831184],
  [range(0, 100), range(80, 100), 200, 9.254032984638505e-32],
])("the rank test agrees with mannwhitneyu (case %#)", (first, second, u, p) => {
  const tested = mannWhitney([...first, NaN], second);
  expect(tested.p / p).toBeCloseTo(1, 10);
  expect(tested.effect.value).toBe(u / (first.length * second.length));
});

test("the effect size counts the pairs won, and its interval agrees with the test", () => {
  const sample = (...values) => fc.array(fc.constantFrom(...values), { minLength: 1, maxLength: 30, size: "max" });
  fc.assert(
    fc.property(sample(1, 2, 3, Infinity), sample(0, 1, 2, Infinity), (first, second) => {
      const wins = first.flatMap((x) => second.map((y) => (x === y ? 0.5 : Number(x > y))));
      const { p, effect } = mannWhitney(first, second);
      expect(effect.value).toBe(wins.reduce((a, b) => a + b) / wins.length);
      expect(effect.low > 0.5 || effect.high < 0.5).toBe(p < 0.05);
    }),
  );
});

test("the rank test is undefined when all values are equal", () => {
  expect(mannWhitney([2, 2], [2, 2, 2])).toEqual({ p: NaN, effect: { value: 0.5, low: NaN, high: NaN } });
});

test("Holm's correction multiplies by the tests that remain, and never falls", () => {
  expect(holm([0.04, NaN, 0.01, 0.03, 0.6])).toEqual([near(0.09), NaN, 0.04, near(0.09), 0.6]);
});

test("an interval among 100 is as wide, in Fisher's terms, as the normal's 99.975th percentile makes it", () => {
  const alone = { value: 0, low: Math.tanh(-0.1959964), high: Math.tanh(0.1959964) };
  expect(Math.atanh(amongMany(alone, 100).high)).toBeCloseTo(0.3480756, 6);
  expect(amongMany(alone, 1).high).toBeCloseTo(alone.high, 12);
});
