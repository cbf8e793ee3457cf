import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Program } from "../../core/program/program.ts";
import { Algebra } from "../../fit/algebra/algebra.ts";
import { formulaPrimitives } from "../../fit/search/primitives.ts";
import { FUNCTION_NAMES } from "../../problems/regression/functions/index.ts";
import { programTexts } from "../arbitraries.ts";
import { columnsIn, constants, plantedOne, primitives, valueAndDoubt } from "./formulas.ts";

function simplified(text, set = primitives) {
  const { forest, root } = plantedOne(text, set);
  return Program.detach(forest, [root, Algebra.of(forest).simplified(root)]);
}

const inSomeLanguage = (numbers) =>
  fc
    .oneof(fc.constant(FUNCTION_NAMES), fc.subarray([...FUNCTION_NAMES]))
    .map((functions) => formulaPrimitives(functions, ["a", "b"]))
    .chain((set) => fc.tuple(programTexts(set, { constants: numbers }), fc.constant(set)));

describe("simplifying", () => {
  it.each([
    ["(+ a (- b a))", "b"],
    ["(* (* 2 a) (* a 3))", "(* 6 (square a))"],
    ["(/ (* a b) (* b (square a)))", "(/ 1 a)"],
    ["(/ (square a) (* b b))", "(square (/ a b))"],
    ["(+ (* -1 a) b)", "(- b a)"],
    ["(* b (+ (* 2 a) 6))", "(* (* 2 b) (+ a 3))"],
    ["(* 2 (* 3 (- a b)))", "(* 6 (- a b))"],
    ["(* 3 (sqrt (* 4 a)))", "(* 6 (sqrt a))"],
    ["(square (sqrt (+ a b)))", "(+ a b)"],
    ["(log (exp (+ a (cos 0))))", "(+ a 1)"],
    ["(exp (- (log a) b))", "(/ a (exp b))"],
    ["(+ (* 0 (sin a)) (* 1 b))", "b"],
  ])("turns %s into %s", (text, simpler) => {
    expect(String(simplified(text)[1])).toBe(simpler);
  });

  it("keeps a formula's value, with whichever functions there are", () => {
    const [as, bs] = columnsIn(
      [
        [-2, 3],
        [0.5, 4],
      ],
      6,
    );
    let compared = 0;
    fc.assert(
      fc.property(inSomeLanguage(constants), ([text, set]) => {
        const [before, after] = simplified(text, set);
        for (const [row, a] of as.entries()) {
          const [[x, dx], [y, dy]] = [before, after].map((program) => valueAndDoubt(program, { a, b: bs[row] }));
          if (dx === Infinity) continue;
          expect(Math.abs(x - y)).toBeLessThanOrEqual(100 * (dx + dy));
          compared++;
        }
      }),
      { numRuns: 1000 },
    );
    expect(compared).toBeGreaterThan(3000);
  });

  it("never enlarges a formula, however extreme its constants", () => {
    fc.assert(
      fc.property(inSomeLanguage(undefined), ([text, set]) => {
        const [before, after] = simplified(text, set);
        expect(after.size).toBeLessThanOrEqual(before.size);
      }),
      { numRuns: 200 },
    );
  });
});
