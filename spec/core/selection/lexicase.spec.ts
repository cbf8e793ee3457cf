import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { CaseFilter, thresholdOf } from "../../../core/selection/lexicase/case-filter.ts";
import { median } from "../../../core/selection/lexicase/median.ts";
import { epsilonLexicase, lexicase } from "../../../core/selection/parts.ts";
import { sum } from "../../plain-trees.ts";
import { largestGap, shares } from "./candidates.ts";

function plainMedian(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function plainSift(pool, errors, slack) {
  const least = Math.min(...pool.map((place) => errors[place]));
  return pool.filter((place) => errors[place] <= least + slack);
}

/** Each individual's exact chance, over every order of the cases. */
function exactChances(rows, slackOf) {
  const chances = rows.map(() => 0);
  const follow = (pool, columns, chance) => {
    if (columns.length === 0) for (const place of pool) chances[place] += chance / pool.length;
    for (const [index, errors] of columns.entries()) {
      follow(plainSift(pool, errors, slackOf(errors)), columns.toSpliced(index, 1), chance / columns.length);
    }
  };
  const columns = rows[0].map((_, index) => rows.map((row) => row[index]));
  follow([...rows.keys()], columns, 1);
  return chances;
}

const error = fc.constantFrom(0, 1, 0.5, 2.25, 7);
const tables = fc.array(fc.array(error, { minLength: 4, maxLength: 4 }), { minLength: 1, maxLength: 12 });
const deviation = (errors) => plainMedian(errors.map((each) => Math.abs(each - plainMedian(errors))));

describe.each([
  ["lexicase", lexicase(), () => 0],
  ["ε-lexicase with a fixed ε", epsilonLexicase({ epsilon: 0.5 }), () => 0.5],
  ["ε-lexicase", epsilonLexicase(), deviation],
])("%s", (_, selection, slackOf) => {
  it("picks each individual as often as the orders of the cases favour it", () => {
    fc.assert(
      fc.property(tables, (rows) => {
        const found = shares(
          selection,
          rows.map((errors) => ({ errors })),
        );
        const exact = exactChances(rows, slackOf);
        expect(largestGap(found, exact)).toBeLessThan(0.04);
        expect(sum(found.filter((_, place) => exact[place] === 0))).toBe(0);
      }),
      { numRuns: 30 },
    );
  });

  it("passes over an invalid specialist, unless all are invalid", () => {
    const specialist = { errors: [0, Infinity] };
    expect(shares(selection, [specialist, { errors: [9, 9] }])).toEqual([0, 1]);
    expect(shares(selection, [specialist, { errors: [Infinity, Infinity] }])).toEqual([1, 0]);
  });
});

describe("the kernels of lexicase", () => {
  it("sift as a plain filter does, over several words", () => {
    const column = (values) => fc.array(values, { minLength: 100, maxLength: 100 });
    const threshold = fc.tuple(
      fc.oneof(column(fc.nat(1)), column(fc.nat(4)), column(fc.oneof(error, fc.constant(Infinity)))),
      fc.constantFrom(0, 1),
    );
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 100 }), fc.array(threshold, { minLength: 1 }), (count, thresholds) => {
        const filter = new CaseFilter(count);
        let pool = [...Array(count).keys()];
        for (const [index, [errors, slack]] of thresholds.entries()) {
          filter[index === 0 ? "open" : "sift"](thresholdOf(Float64Array.from(errors.slice(0, count)), slack));
          pool = plainSift(pool, errors, slack);
          expect([filter.remaining(), filter.decided]).toEqual([pool, pool.length === 1]);
        }
      }),
    );
  });

  it("sift the same by a ranking, once a case has met enough crowds", () => {
    const error = fc.oneof({ arbitrary: fc.nat(60), weight: 20 }, fc.constant(Number.POSITIVE_INFINITY));
    const cases = fc.array(fc.array(error, { minLength: 200, maxLength: 200 }), { minLength: 3, maxLength: 3 });
    fc.assert(
      fc.property(fc.integer({ min: 70, max: 200 }), cases, fc.integer({ min: 1, max: 50 }), (count, rows, slack) => {
        const thresholds = rows.map((errors) => thresholdOf(Float64Array.from(errors.slice(0, count)), slack));
        const everyone = thresholdOf(new Float64Array(count), 0);
        const filter = new CaseFilter(count);
        for (let round = 0; round < 60; round++) {
          filter.open(everyone);
          let pool = [...Array(count).keys()];
          for (const index of [round % 3, (round + 1) % 3, (round + 2) % 3]) {
            filter.sift(thresholds[index]);
            pool = plainSift(pool, rows[index], slack);
          }
          expect(filter.remaining()).toEqual(pool);
        }
        expect(thresholds.every(({ ranking }) => ranking)).toBe(true);
      }),
      { numRuns: 30 },
    );
  });

  it("find the median that sorting does", () => {
    fc.assert(
      fc.property(fc.array(fc.nat(20), { minLength: 1, maxLength: 60, size: "max" }), (values) => {
        expect(median(Float64Array.from(values))).toBe(plainMedian(values));
      }),
    );
  });
});
