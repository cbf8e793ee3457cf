import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { score } from "../../../core/evaluation/scorer.ts";
import { Forest } from "../../../core/program/forest.ts";
import { Random } from "../../../core/random.ts";
import { FUNCTION_NAMES, functionsNamed } from "../../../problems/regression/functions/index.ts";
import { RegressionPrimitives } from "../../../problems/regression/primitives.ts";
import { regression } from "../../../problems/regression/regression.ts";
import { squaredError } from "../../../problems/regression/squared-error.ts";
import { generationsOf, programTexts } from "../../arbitraries.ts";
import { fitnessOf, plainFitness, plainOutputs, planted } from "./plain.ts";

const primitives = new RegressionPrimitives({
  functions: functionsNamed(FUNCTION_NAMES),
  inputs: ["a", "b"],
  constants: true,
});

const ordinary = fc.integer({ min: -3000, max: 3000 }).map((thousandths) => thousandths / 1000);
const awkward = fc.oneof(ordinary, fc.constantFrom(0, -0, 1), fc.double({ noNaN: true, noDefaultInfinity: true }));

const tableOf = (a, b, y) => ({
  inputs: [
    { name: "a", values: Float64Array.from(a) },
    { name: "b", values: Float64Array.from(b) },
  ],
  target: { name: "y", values: Float64Array.from(y) },
});
const casesOf = ({ inputs, target }) => ({ inputs: inputs.map(({ values }) => values), target: target.values });

function randomTable(rows) {
  const random = new Random({ seed: rows, purpose: "table" });
  const [a, b] = [0, 1].map(() => Float64Array.from({ length: rows }, () => 4 * random.float() - 2));
  return tableOf(
    a,
    b,
    a.map((x, row) => x * x + Math.sin(b[row])),
  );
}

const smallTables = fc
  .array(fc.tuple(ordinary, awkward, ordinary), { minLength: 1, maxLength: 40, size: "max" })
  .map((rows) => tableOf(...[0, 1, 2].map((column) => rows.map((row) => row[column]))));
const batches = fc.array(programTexts(primitives, { constants: awkward }), { minLength: 1, maxLength: 12 });

describe("summed squared error", () => {
  it("is the plain interpreter's, bit for bit", () => {
    fc.assert(
      fc.property(smallTables, batches, (table, texts) => {
        const { forest, roots } = planted(primitives, texts);
        const found = fitnessOf(squaredError(forest, primitives, casesOf(table)), roots);
        expect(found).toEqual(roots.map((root) => plainFitness(forest, root, table)));
      }),
      { numRuns: 150 },
    );
  });

  it("depends on neither the rest of the batch nor the budget", () => {
    const budgets = fc.record({
      instructions: fc.integer({ min: 1, max: 200 }),
      slotBytes: fc.integer({ min: 1, max: 50_000 }),
      rowsBeforeFusing: fc.constant(Infinity),
    });
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 1500 }), batches, budgets, (rows, texts, budget) => {
        const cases = casesOf(randomTable(rows));
        const { forest, roots } = planted(primitives, texts);
        const alone = roots.flatMap((root) => fitnessOf(squaredError(forest, primitives, cases), [root]));
        expect(fitnessOf(squaredError(forest, primitives, cases, budget), roots)).toEqual(alone);
      }),
      { numRuns: 50 },
    );
  });

  it("is the plain interpreter's when every sequence that can be is fused", () => {
    const fusable = new RegressionPrimitives({
      functions: functionsNamed(["+", "-", "*", "/", "square", "sqrt", "exp"]),
      inputs: ["a", "b"],
      constants: true,
    });
    const programs = fc.array(programTexts(fusable, { constants: awkward }), { minLength: 1, maxLength: 4 });
    fc.assert(
      fc.property(smallTables, programs, fc.integer({ min: 1, max: 5000 }), (table, texts, slotBytes) => {
        const { forest, roots } = planted(fusable, texts);
        const budget = { instructions: 1000, slotBytes, rowsBeforeFusing: 0 };
        const found = fitnessOf(squaredError(forest, fusable, casesOf(table), budget), roots);
        expect(found).toEqual(roots.map((root) => plainFitness(forest, root, table)));
      }),
      { numRuns: 40 },
    );
  });

  it.each([
    ["(/ a (exp 1000))", 0],
    ["(exp (- a (exp (exp 1000))))", 0],
    ["(/ (sin (exp 1000)) (- a a))", 0],
    ["(* 0 (exp 1000))", Infinity],
    ["(log (exp 1000))", Infinity],
  ])("follows non-finite values through %s", (program, fitness) => {
    const table = tableOf([1, 2, 3], [1, 2, 3], [0, 0, 0]);
    expect(score(regression({ ...table, functions: FUNCTION_NAMES, constants: true }), program)).toBe(fitness);
  });

  it("stays right while two runs take turns, and their forests grow and are compacted", () => {
    const runs = [13, 22].map((rows) => {
      const table = randomTable(rows);
      const problem = regression({ ...table, functions: FUNCTION_NAMES, constants: true });
      return { table, generations: generationsOf(problem, { seed: rows, size: 50, generations: 40, maxDepth: 8 }) };
    });
    for (let generation = 0; generation <= 40; generation++) {
      for (const { table, generations } of runs) {
        const { forest, roots, fitness } = generations.next().value;
        const plain = [...roots].map((root) => plainFitness(forest, root, table));
        expect([...fitness]).toEqual(plain.map((value) => (Number.isFinite(value) ? value : Infinity)));
      }
    }
  });

  it("scores a program that keeps more values alive than the budget has room for", () => {
    const forest = new Forest(primitives);
    const [plus, minus, times] = ["+", "-", "*"].map((name) => primitives.functionNamed(name));
    const a = forest.add(primitives.firstInput);
    const terms = Array.from({ length: 2 ** 10 }, (_, index) => forest.add(times, [a, forest.addConstant(index)]));
    const folded = (symbol, nodes) => {
      if (nodes.length === 1) return nodes[0];
      const halves = [nodes.slice(0, nodes.length / 2), nodes.slice(nodes.length / 2)];
      return forest.add(
        symbol,
        halves.map((half) => folded(symbol, half)),
      );
    };
    const root = forest.add(plus, [folded(plus, terms), folded(minus, terms)]);
    const table = randomTable(11);
    const found = fitnessOf(
      squaredError(forest, primitives, casesOf(table), { instructions: 512, slotBytes: 4096, rowsBeforeFusing: 0 }),
      [root],
    );
    expect(found).toEqual([plainFitness(forest, root, table)]);
  });
});

describe("a regression's cases", () => {
  it("are the plain interpreter's outputs and their absolute errors, across tiles", () => {
    fc.assert(
      fc.property(
        fc.oneof(smallTables, fc.integer({ min: 1000, max: 1100 }).map(randomTable)),
        batches,
        (table, texts) => {
          const { forest, roots } = planted(primitives, texts);
          const cases = regression({ ...table, functions: FUNCTION_NAMES, constants: true }).cases(forest, 0);
          const plain = roots.map((root) => plainOutputs(forest, root, table));
          const errors = plain.map((outputs) =>
            outputs.map((output, row) => Math.abs(output - table.target.values[row])),
          );
          expect(cases.outputs(Int32Array.from(roots)).map(String)).toEqual(plain.map(String));
          expect(cases.errors(Int32Array.from(roots)).map(String)).toEqual(errors.map(String));
        },
      ),
      { numRuns: 15 },
    );
  });
});
