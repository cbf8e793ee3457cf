import type { Forest, Node } from "../../core/forest.ts";
import { Random } from "../../core/random.ts";
import { type Column, overColumns } from "./call-sites.ts";
import { ColumnCache } from "./column-cache.ts";
import { createCompiler } from "./compiler.ts";
import type { Callback, Language } from "./language.ts";

/** What the user's functions gave for one program, case by case. Nothing in it has been checked. */
export interface Answers {
  readonly errors: Column;
  readonly outputs: Column;
}

export type Examiner = (forest: Forest, root: Node) => Answers;

/** The generated code is made once for a problem, so that all its runs share the warm-up; the rest once for a run. */
export type Examination = (cases: Column, seed: number) => Examiner;

/** For pure functions: each distinct subtree is applied to all the cases at once, and its column is kept. */
export function byColumns({ operations, primitives }: Language, error: Callback, budgetBytes: number): Examination {
  const loops: ReturnType<typeof overColumns>[] = [];
  const errorsOf = overColumns(error, 2);
  return (cases) => {
    const cache = new ColumnCache(budgetBytes);

    function compute(forest: Forest, node: Node): Column {
      const symbol = forest.symbol(node);
      if (symbol === primitives.constant) return new Array(cases.length).fill(forest.value(node));
      const { arity, apply } = operations[symbol];
      const columns: Column[] = arity === 0 ? [cases] : [];
      for (let slot = 0; slot < arity; slot++) columns.push(columnOf(forest, forest.child(node, slot)));
      loops[symbol] ??= overColumns(apply, columns.length);
      return loops[symbol](...columns);
    }

    function columnOf(forest: Forest, node: Node): Column {
      const known = cache.get(forest, node);
      if (known) return known;
      const column = compute(forest, node);
      cache.set(forest, node, column);
      return column;
    }

    return (forest, root) => {
      const outputs = columnOf(forest, root);
      return { outputs, errors: errorsOf(outputs, cases) };
    };
  };
}

/** For a set with lazy functions, whose arguments must not run unless they are asked for. */
export function caseByCase(language: Language, error: Callback): Examination {
  const compile = createCompiler(language);
  return (cases) => (forest, root) => {
    const run = compile(forest, root);
    const outputs = cases.map((example) => run(example));
    return { outputs, errors: outputs.map((output, index) => error(output, cases[index])) };
  };
}

export function bySimulation(language: Language, simulate: Callback): Examination {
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
