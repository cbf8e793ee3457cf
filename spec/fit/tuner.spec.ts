import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Forest } from "../../core/program/forest.ts";
import { Program } from "../../core/program/program.ts";
import { Bounds } from "../../fit/algebra/bounds.ts";
import { Syntax } from "../../fit/algebra/syntax.ts";
import { constrainedPrimitives, spaceOf } from "../../fit/search/space.ts";
import { LOSSES } from "../../fit/tuning/loss.ts";
import { polished } from "../../fit/tuning/polish.ts";
import { sampleOf } from "../../fit/tuning/sample.ts";
import { Tuner } from "../../fit/tuning/tuner.ts";
import { normalEquations } from "../../problems/regression/jacobian.ts";
import { columnsIn, formulas, plantedOne, primitives, valuesOf } from "./formulas.ts";

const RANGES = [
  [1, 3],
  [0.5, 2],
];
const dot = (x, y) => x.reduce((sum, value, row) => sum + value * y[row], 0);

function tuned(text, law, { maxSize = 50, rows = 200 } = {}) {
  const { forest, root } = plantedOne(text);
  const [a, b, noise] = columnsIn([...RANGES, [-1, 1]], rows);
  const sample = sampleOf({ inputs: [a, b], target: a.map((_, row) => law(a[row], b[row], noise[row])) });
  const bounds = new Bounds(forest, { ranges: RANGES });
  const result = new Tuner(forest, primitives, bounds, sample).tuned(root, maxSize, { passes: 40, leastGain: 1e-9 });
  const misses = valuesOf(forest, result, [a, b]).map((value, row) => value - sample.target[row]);
  return {
    shape: String(Program.detach(forest, [result])[0]).replace(/-?\d[\d.e+-]*/g, "c"),
    size: forest.size(result),
    constants: new Syntax(forest).constantsIn(result),
    safe: bounds.isSafe(result),
    unexplained: dot(misses, misses) / sample.variation,
  };
}

describe("the normal equations", () => {
  it("are the inner products of plain outputs and of slopes found by differences", () => {
    let slopes = 0;
    fc.assert(
      fc.property(formulas, fc.constantFrom(1, 13, 600), (text, rows) => {
        const { forest, root } = plantedOne(text);
        const [a, b, target] = columnsIn([...RANGES, [-1, 1]], rows);
        const syntax = new Syntax(forest);
        const values = syntax.constantsIn(root);
        const slopeBy = (place, step, centre = 0) => {
          const [up, down] = [centre + step, centre - step].map((change) =>
            valuesOf(forest, syntax.withConstants([root], values.with(place, values[place] + change))[0], [a, b]),
          );
          return up.map((value, row) => (value - down[row]) / (2 * step));
        };
        const outputs = valuesOf(forest, root, [a, b]);
        const isTame = (column) => column.every((value) => Math.abs(value) < 100);
        const isSmooth = (place) => {
          const [here, beside] = [slopeBy(place, 1e-6), slopeBy(place, 1e-6, 2e-6)];
          return isTame(here) && here.every((value, row) => Math.abs(value - beside[row]) < 1e-4);
        };
        const isKinked = text.includes("sqrt") && values.includes(0);
        if (
          !new Bounds(forest, { ranges: RANGES }).isSafe(root) ||
          isKinked ||
          !isTame(outputs) ||
          ![...values.keys()].every(isSmooth)
        )
          return;

        const { parameters, columns, products } = normalEquations(forest, primitives, [root], {
          inputs: [a, b],
          target,
        });
        expect(parameters.map(({ value }) => value)).toEqual(values);
        const derivatives = parameters.map(({ factor }, place) => slopeBy(place, 1e-6).map((slope) => slope / factor));
        const plain = [a.map(() => 1), outputs, ...derivatives, target];
        for (let cell = 0; cell < columns * columns - 1; cell++) {
          const wanted = dot(plain[Math.floor(cell / columns)], plain[cell % columns]);
          expect(Math.abs(products[cell] - wanted)).toBeLessThan(1e-4 * (rows + Math.abs(wanted)));
        }
        slopes += values.length;
      }),
      { numRuns: 300 },
    );
    expect(slopes).toBeGreaterThan(100);
  });
});

describe("tuning", () => {
  it("finds the weights and the constants inside the terms", () => {
    const { unexplained, constants } = tuned(
      "(+ (exp (* -1.2 a)) (sin (+ b 0.1)))",
      (a, b) => 5 * Math.exp(-0.7 * a) + 2 * Math.sin(b + 0.4) + 3,
    );
    expect(unexplained).toBeLessThan(1e-14);
    expect(constants.map((value) => Number(value.toFixed(4))).sort((x, y) => x - y)).toEqual([-0.7, 0.4, 2, 3, 5]);
  });

  it("stays exact when the target lies far from 0", () => {
    expect(tuned("(+ a b)", (a, b) => 1e7 + a - 2 * b).unexplained).toBeLessThan(1e-14);
  });

  it("drops an idle term, an idle intercept, a term that repeats others and one with a pole", () => {
    const text = "(+ (+ (+ a (* a b)) (+ (sin b) (* a (+ b 1)))) (/ 1 (- a 2)))";
    expect(tuned(text, (a, b) => 2 * a + 3 * a * b).shape).toBe("(+ (* c a) (* (* c a) b))");
  });

  it("keeps the strongest terms when there is no room for all", () => {
    expect(tuned("(+ (square a) (log b))", (a, b) => 9 * a * a + Math.log(b), { maxSize: 5 }).shape).toBe(
      "(* c (square a))",
    );
  });

  it("gives any formula a safe successor, with few constants for few rows", () => {
    fc.assert(
      fc.property(formulas, fc.integer({ min: 3, max: 60 }), (text, rows) => {
        const { safe, constants, unexplained } = tuned(text, (a, b, noise) => a / b + noise, { rows });
        expect(safe).toBe(true);
        expect(unexplained).toBeLessThan(Infinity);
        expect(constants.filter((value) => Math.abs(value) !== 1).length).toBeLessThanOrEqual(Math.ceil(rows / 2));
      }),
      { numRuns: 300 },
    );
  });
});

describe("polishing", () => {
  it.each([0.3, 1, 3])("moves no pole from -%d into a gap between the rows, though it would fit better", (shift) => {
    const a = Float64Array.from({ length: 60 }, (_, row) => (row % 6 === 0 ? 0 : 2 + row / 10));
    const sample = sampleOf({ inputs: [a], target: a.map((value) => 1 / (value - 0.4)) });
    const own = constrainedPrimitives(["/"], ["a"], { domain: { ranges: [[0, 8]] } });
    const space = spaceOf(new Forest(own));
    const start = Program.parse(own, `(/ -1 (+ a ${shift}))`).addTo(space.forest);
    for (const root of polished(space, LOSSES.squared, sample, start)) expect(space.allows(root)).toBe(true);
  });
});
