import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { score } from "../../../core/evaluation/scorer.ts";
import { InputError } from "../../../core/input-error.ts";
import { configurationOf } from "../../../core/parts/part.ts";
import { Random } from "../../../core/random.ts";
import { koza1 } from "../../../problems/regression/koza1.ts";
import { quartic } from "../../../problems/regression/quartic.ts";
import { regression, TABLE_LIMITS } from "../../../problems/regression/regression.ts";
import { programTexts, seeds } from "../../arbitraries.ts";
import { fitnessOf, plainFitness, planted } from "./plain.ts";

const HORNER = "(+ x (* x (+ x (* x (+ x (* x x))))))";

const namesOf = (problem) => problem.primitives.all.map(({ name }) => name).join(" ");
const quarticAt = (points) => ({
  inputs: [{ name: "x", values: points }],
  target: { values: points.map((x) => x * x * x * x + x * x * x + x * x + x) },
});

function expectPlainFitness(problem, text, seed, table, rules) {
  const { forest, roots } = planted(problem.primitives, [text]);
  expect(fitnessOf(problem.evaluator(forest, seed), roots)).toEqual([plainFitness(forest, roots[0], table, rules)]);
}

describe("quartic", () => {
  const problem = quartic();

  it("has the paper's primitives and population, and is solved by the polynomial", () => {
    expect([namesOf(problem), problem.population, score(problem, HORNER)]).toEqual(["+ - * / x", 250, 0]);
  });

  it("scores x = 0…999, with x/0 = 0", () => {
    const table = quarticAt([...Array(1000).keys()]);
    fc.assert(fc.property(programTexts(problem.primitives), (text) => expectPlainFitness(problem, text, 0, table)));
  });
});

describe("koza1", () => {
  const problem = koza1();

  it("has Koza's primitives", () => {
    expect(namesOf(problem)).toBe("+ - * / sin cos exp log x");
  });

  it("scores the seed's 20 points, with x/0 = 1", () => {
    fc.assert(
      fc.property(programTexts(problem.primitives), seeds, (text, seed) => {
        const random = new Random({ seed, purpose: "koza1 points" });
        const table = quarticAt(Array.from({ length: 20 }, () => 2 * random.float() - 1));
        expectPlainFitness(problem, text, seed, table, { overZero: 1, tolerance: 1.11e-15 });
      }),
    );
  });

  it("forgives the rounding of a right answer", () => {
    fc.assert(fc.property(seeds, (seed) => score(problem, HORNER, seed) === 0));
  });
});

describe("regression", () => {
  const x = { name: "x", values: [1, 2, 3] };
  const table = { inputs: [x], target: { name: "y", values: [2, 4, 7] } };

  it("is named for its target, and does arithmetic by default", () => {
    const problem = regression(table);
    expect([problem.name, namesOf(problem), score(problem, "(+ x x)")]).toEqual(["y", "+ - * / x", 1]);
  });

  it("orders its functions the same way however they are listed", () => {
    expect(namesOf(regression({ ...table, functions: ["log", "*", "square", "+"] }))).toBe("+ * square log x");
  });

  it("lets a column share a function's name", () => {
    const problem = regression({ ...table, inputs: [{ name: "log", values: [1, -1, 0] }], functions: ["log"] });
    expect(score(problem, "(log log)")).toBe(4 + 16 + 49);
  });

  it("draws constants from [−1, 1]", () => {
    const { primitives } = regression({ ...table, constants: true });
    const random = new Random({ seed: 1, purpose: "constants" });
    const drawn = Array.from({ length: 5000 }, () => primitives.all[primitives.constant].draw(random));
    expect([Math.min(...drawn), Math.max(...drawn)]).toEqual([expect.closeTo(-1, 2), expect.closeTo(1, 2)]);
  });

  it("describes itself as data that builds it again, without copying a Float64Array", () => {
    const values = Float64Array.of(1, 2, 3);
    const { options } = configurationOf(regression({ ...table, inputs: [{ name: "x", values }], constants: true }));
    expect(options.inputs[0].values).toBe(values);
    expect(options.target.values).toEqual(Float64Array.of(2, 4, 7));
    expect(score(regression(structuredClone(options)), "(* 2 x)")).toBe(1);
  });

  const columns = (count, values) => Array.from({ length: count }, (_, index) => ({ name: `x${index}`, values }));
  const tall = (rows) => ({ name: "y", values: new Float64Array(rows) });

  it.each([
    [{ inputs: undefined }, "inputs must be a list of columns"],
    [{ inputs: [] }, "inputs must hold at least one column"],
    [{ target: "y" }, "target must be a column"],
    [{ inputs: [{ name: "", values: [1, 2, 3] }] }, "inputs.0.name must have at least one character"],
    [{ inputs: [{ name: "x", values: "123" }] }, "inputs.0.values must be a Float64Array or an array"],
    [{ inputs: [{ name: "x", values: [1, 2] }] }, 'as many rows as the target (3), but "x" has 2'],
    [{ inputs: [{ name: "x", values: [1, NaN, 3] }] }, 'row 2 of "x" is NaN'],
    [{ inputs: [{ name: "x", values: [1, 2, "3"] }] }, 'row 3 of "x" is not a number'],
    [{ target: { name: "y", values: Float64Array.of(Infinity, 1, 1) } }, 'row 1 of "y" is Infinity'],
    [{ inputs: [x, x] }, '"x" is used twice'],
    [{ target: x }, '"x" is used twice'],
    [
      { functions: ["+", "tan"] },
      'must be one of +, -, *, /, square, sqrt, sin, cos, exp, log, pow, abs, tanh, asin, acos, atan, min, max, not "tan"',
    ],
    [{ functions: ["+", "+"] }, 'functions must not repeat a name, but "+" is used twice'],
    [{ functions: [] }, "functions must name at least one function"],
    [{ constants: 1 }, "constants must be true or false"],
    [{ weights: [] }, "weights is not an option"],
    [{ target: tall(0) }, "from 1 to 10,000,000 rows in a table of 2 columns, not 0"],
    [{ target: tall(TABLE_LIMITS.rows + 1) }, "not 10,000,001"],
    [{ inputs: columns(999, []), target: tall(100_001) }, "from 1 to 100,000 rows in a table of 1,000 columns"],
    [{ inputs: columns(TABLE_LIMITS.inputs + 1, [1, 2, 3]) }, "inputs must hold at most 10,000 columns"],
  ])("refuses bad options (%#)", (change, message) => {
    const build = () => regression({ ...table, ...change });
    expect(build).toThrow(InputError);
    expect(build).toThrow(message);
  });
});
