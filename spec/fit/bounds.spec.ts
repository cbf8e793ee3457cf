import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Bounds } from "../../fit/algebra/bounds.ts";
import { columnsIn, constants, formulas, plantedOne, valuesOf } from "./formulas.ts";

const range = fc.tuple(constants, constants).map((ends) => ends.map((end) => 3 * end).sort((a, b) => a - b));

describe("interval arithmetic", () => {
  it("bounds every value of a formula that it calls safe, at the corners too", () => {
    let safe = 0;
    fc.assert(
      fc.property(formulas, range, range, (text, a, b) => {
        const { forest, root } = plantedOne(text);
        const bounds = new Bounds(forest, { ranges: [a, b] });
        if (!bounds.isSafe(root)) return;
        safe++;
        const columns = columnsIn([a, b], 60);
        columns[0].set([...a, ...a]);
        columns[1].set([...b, ...b.toReversed()]);
        const [low, high] = bounds.of(root);
        expect([...valuesOf(forest, root, columns)].filter((value) => !(value >= low && value <= high))).toEqual([]);
      }),
      { numRuns: 1500 },
    );
    expect(safe).toBeGreaterThan(500);
  });

  it.each([
    ["(/ 1 a)", false],
    ["(/ 1 (- b 1.5))", false],
    ["(/ 1 (cos b))", false],
    ["(sqrt a)", false],
    ["(log (- b 1))", false],
    ["(exp (* 400 b))", false],
    ["(sin (/ 1 a))", false],
    ["(/ 1 (/ 1 a))", false],
    ["(/ 1 (sin b))", true],
    ["(sqrt (* a a))", true],
    ["(sqrt (log b))", true],
    ["(/ 1 (+ (square a) 0.01))", true],
  ])("with a from −1 to 1 and b from 1 to 2, finds %s safe: %s", (text, verdict) => {
    const { forest, root } = plantedOne(text);
    expect(
      new Bounds(forest, {
        ranges: [
          [-1, 1],
          [1, 2],
        ],
      }).isSafe(root),
    ).toBe(verdict);
  });
});
