import { PrimitiveSet } from "../../core/primitives.ts";
import type { Problem } from "../../core/problem.ts";
import { type Answer, WORD_BITS } from "./cases.ts";
import { Circuit } from "./circuit.ts";
import type { Gate } from "./gates.ts";
import { oneWordEvaluator } from "./one-word.ts";
import { TableStore } from "./table-store.ts";

interface BooleanFunction {
  readonly name: string;
  readonly gates: readonly Gate[];
  readonly inputs: readonly string[];
  readonly answer: Answer;
}

/** The problem of building a function from gates. Fitness is the number of settings of the inputs answered wrongly. */
export function booleanProblem({ name, gates, inputs, answer }: BooleanFunction): Problem {
  let store: TableStore | undefined;
  return {
    name,
    primitives: new PrimitiveSet([
      ...gates.map((gate) => ({ name: gate.name, arity: gate.arity })),
      ...inputs.map((input) => ({ name: input, arity: 0 })),
    ]),
    evaluator(forest) {
      if (inputs.length <= WORD_BITS) return oneWordEvaluator(forest, gates, answer);
      store ??= new TableStore(inputs.length, answer);
      const { tileCount } = store;
      const circuit = new Circuit(forest, gates, store);
      return ({ roots, fitness }) => {
        fitness.fill(0);
        for (let tile = 0; tile < tileCount; tile++) {
          for (let index = 0; index < roots.length; index++) fitness[index] += circuit.wrongCases(roots[index], tile);
        }
      };
    },
  };
}

/** Names such as d0, d1, d2. */
export function numbered(prefix: string, count: number): string[] {
  return Array.from({ length: count }, (_, index) => `${prefix}${index}`);
}
