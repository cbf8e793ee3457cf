import type { Problem } from "../../core/problem.ts";
import type { Forest } from "../../core/program/forest.ts";
import { type Answer, caseRows, type TruthTables, WORD_BITS } from "./cases.ts";
import { Circuit } from "./circuit.ts";
import { BooleanPrimitives, type Gate } from "./gates.ts";
import { oneWordEvaluator, oneWordTables } from "./one-word.ts";
import { truthTablePortrait } from "./portrait.ts";
import { gateSubtrees } from "./subtrees.ts";
import { TableStore } from "./table-store.ts";

interface BooleanFunction {
  readonly name: string;
  readonly gates: readonly Gate[];
  readonly inputs: readonly string[];
  readonly answer: Answer;
}

/** The problem of building a function from gates. Fitness is the number of settings of the inputs answered wrongly. */
export function booleanProblem({ name, gates, inputs, answer }: BooleanFunction): Problem {
  // Weak, since every result keeps its problem.
  let made: WeakRef<TableStore> | undefined;
  const sharedStore = (): TableStore => {
    const store = made?.deref() ?? new TableStore(inputs.length, answer);
    made = new WeakRef(store);
    return store;
  };
  const problem = {
    name,
    primitives: new BooleanPrimitives(gates, inputs),
    floor: 0,
    evaluator(forest) {
      if (inputs.length <= WORD_BITS) return oneWordEvaluator(forest, gates, answer);
      const store = sharedStore();
      const circuit = new Circuit(forest, gates, store);
      return ({ roots, fitness }) => {
        fitness.fill(0);
        for (let tile = 0; tile < store.tileCount; tile++) {
          for (let index = 0; index < roots.length; index++) {
            fitness[index] += store.wrongCases(circuit.tableOver(roots[index], tile));
          }
        }
      };
    },
    cases(forest) {
      const tables =
        inputs.length <= WORD_BITS ? oneWordTables(forest, gates) : tiledTables(forest, gates, sharedStore());
      return { ...caseRows(inputs.length, answer, tables), subtrees: gateSubtrees(gates, inputs.length, answer) };
    },
  } satisfies Problem;
  return { ...problem, portray: (program) => truthTablePortrait(program, problem) };
}

function tiledTables(forest: Forest, gates: readonly Gate[], store: TableStore): TruthTables {
  const circuit = new Circuit(forest, gates, store);
  return (roots, visit) => {
    for (let tile = 0; tile < store.tileCount; tile++) {
      for (let index = 0; index < roots.length; index++) {
        store.read(circuit.tableOver(roots[index], tile), (word, bits) => visit(index, word, bits));
      }
    }
  };
}

/** Names such as d0, d1, d2. */
export function numbered(prefix: string, count: number): string[] {
  return Array.from({ length: count }, (_, index) => `${prefix}${index}`);
}
