import { PrimitiveSet } from "../../core/primitives.ts";
import type { Problem } from "../../core/problem.ts";
import { type Answer, Cases } from "./cases.ts";
import { GATES, type Gate, TruthTables } from "./truth-tables.ts";

interface BooleanFunction {
  readonly name: string;
  readonly gates: readonly Gate[];
  readonly inputs: readonly string[];
  readonly answer: Answer;
}

/** The problem of building a function from gates. Fitness is the number of settings of the inputs answered wrongly. */
export function booleanProblem({ name, gates, inputs, answer }: BooleanFunction): Problem {
  const cases = new Cases(inputs.length, answer);
  return {
    name,
    primitives: new PrimitiveSet([
      ...gates.map((gate) => ({ name: gate, arity: GATES[gate].arity })),
      ...inputs.map((input) => ({ name: input, arity: 0 })),
    ]),
    evaluator(forest) {
      const tables = new TruthTables(forest, gates, cases);
      return ({ roots, fitness }) => {
        let depth = 0;
        for (let index = 0; index < roots.length; index++) depth = Math.max(depth, forest.depth(roots[index]));
        fitness.fill(0);
        for (let tile = 0; tile < cases.tileCount; tile++) {
          tables.prepare(tile, depth);
          for (let index = 0; index < roots.length; index++)
            fitness[index] += tables.errors(roots[index]) / cases.copies;
        }
      };
    },
  };
}

/** Names such as d0, d1, d2. */
export function numbered(prefix: string, count: number): string[] {
  return Array.from({ length: count }, (_, index) => `${prefix}${index}`);
}
