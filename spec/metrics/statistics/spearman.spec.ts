import fc from "fast-check";
import { expect, test } from "vitest";
import { ranks } from "../../../core/ranks.ts";
import { spearman } from "../../../metrics/statistics/spearman.ts";

const xs = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8];
const ys = [2, 7, 1, 8, 2, 8, 1, 8, 2, 8, 4, 5];

test("a rank counts the smaller values and half of the equal ones", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(-1, 0, 0.5, 2, 1e308, Infinity)), (values) => {
      const count = (matches) => values.filter(matches).length;
      const plain = values.map((value) => count((v) => v < value) + (count((v) => v === value) + 1) / 2);
      expect([...ranks(values)]).toEqual(plain);
    }),
  );
});

test("agrees with scipy.stats.spearmanr when there are ties", () => {
  expect(spearman(xs, ys)).toBeCloseTo(0.1415796863640157, 14);
});

test("leaves out the pairs that hold NaN", () => {
  expect(spearman([NaN, ...xs, 1], [4, ...ys, NaN])).toBe(spearman(xs, ys));
});

test("is undefined for a constant or empty series", () => {
  expect([spearman([1, 1, 1], [1, 2, 3]), spearman([1], [2]), spearman([], [])]).toEqual([NaN, NaN, NaN]);
});
