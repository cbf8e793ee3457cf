import type { Forest, Node } from "../../core/program/forest.ts";
import { Random } from "../../core/random.ts";
import { ColumnCache, type Entry } from "./column-cache.ts";
import { ColumnFunction } from "./column-function.ts";
import { boxed, type CaseValues, emptyColumn, type Storage } from "./columns.ts";
import { createCompiler } from "./compiler.ts";
import { type Callback, type Language, titleOf } from "./language.ts";
import { checkSchedule, leavingUnchanged, sampledRows } from "./purity.ts";

/** What the user's functions gave for one program, case by case. It is unchecked, and good until the next is run. */
export interface CaseResults {
  readonly errors: CaseValues;
  readonly outputs: CaseValues;
}

export type CaseRunner = (forest: Forest, root: Node) => CaseResults;

/** The generated code is made once for a problem, so that all its runs share the warm-up; the rest once for a run. */
export type CaseRunnerFactory = (cases: unknown[], seed: number) => CaseRunner;

/** For pure functions: each distinct subtree is applied to all the cases at once, and its column is kept. */
export function byColumns(
  { operations, primitives }: Language,
  error: Callback,
  budgetBytes: number,
): CaseRunnerFactory {
  const functions = operations.map((operation) => new ColumnFunction(titleOf(operation), operation.apply as Callback));
  const errorFunction = new ColumnFunction("error", error);
  return (cases) => {
    const cache = new ColumnCache(cases.length, budgetBytes);
    const scratch: Partial<Record<Storage, CaseValues>> = {};
    const errorColumn = (storage: Storage): CaseValues => {
      scratch[storage] ??= emptyColumn(storage, cases.length);
      return scratch[storage];
    };

    function compute(forest: Forest, node: Node): CaseValues {
      const symbol = forest.symbol(node);
      if (symbol === primitives.constant) return cache.spare("numbers").fill(forest.value(node));
      if (forest.arity(node) === 0) return functions[symbol].over([cases], cache.spare);
      const children: Entry[] = [];
      for (let slot = 0; slot < forest.arity(node); slot++) children.push(hold(forest, forest.child(node, slot)));
      const column = functions[symbol].over(
        children.map((child) => child.column),
        cache.spare,
      );
      for (const child of children) child.holders--;
      return column;
    }

    function hold(forest: Forest, node: Node): Entry {
      return cache.hold(forest, node) ?? cache.add(forest, node, compute(forest, node));
    }

    return (forest, root) => {
      cache.serve(forest);
      const entry = hold(forest, root);
      entry.holders--;
      const errors = errorFunction.over([entry.column, cases], errorColumn);
      return { outputs: entry.column, errors: errors instanceof Float64Array ? errors : boxed(errors) };
    };
  };
}

/** For a set with lazy functions, whose arguments must not run unless they are asked for. */
export function caseByCase(language: Language, error: Callback): CaseRunnerFactory {
  const compile = createCompiler(language);
  const complaint = "a primitive, or error, changes a case, which other programs share: let it work on a copy";
  return (cases) => {
    const checkIsDue = checkSchedule();
    const sample = sampledRows(cases.length).map((row) => cases[row]);
    return (forest, root) => {
      const run = compile(forest, root);
      const runAll = (): CaseResults => {
        const outputs = cases.map((example) => run(example));
        return { outputs, errors: outputs.map((output, index) => error(output, cases[index])) };
      };
      return checkIsDue() ? leavingUnchanged(sample, complaint, runAll) : runAll();
    };
  };
}

export function bySimulation(language: Language, simulate: Callback): CaseRunnerFactory {
  const compile = createCompiler(language);
  return (cases, seed) => {
    const random = new Random({ seed, purpose: "simulation" });
    return (forest, root) => {
      const run = compile(forest, root);
      const errors = cases.map((example, index) => simulate(run, example, random.forCell(index)));
      return { errors, outputs: errors };
    };
  };
}
