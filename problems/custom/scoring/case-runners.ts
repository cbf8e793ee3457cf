import { type Awaitable, andThen, isThenable } from "../../../core/awaitable.ts";
import type { Forest, Node } from "../../../core/program/forest.ts";
import { Random } from "../../../core/random.ts";
import { createCompiler } from "../compiler.ts";
import type { CheckedDefinition } from "../definition.ts";
import { type Callback, type Language, titleOf } from "../language.ts";
import { type Calls, inTurn, TIMED_OUT } from "./calls.ts";
import type { CaseList } from "./case-lists.ts";
import { ColumnCache } from "./column-cache.ts";
import { ColumnFunction } from "./column-function.ts";
import { boxed, type CaseValues, emptyColumn, type Storage } from "./columns.ts";
import { checkSchedule, leavingUnchanged, sampledRows } from "./purity.ts";
import { SubtreeColumns } from "./subtree-columns.ts";

/** What the user's functions gave for one program, case by case. It is unchecked, and good until the next is run. */
export interface CaseResults {
  readonly errors: CaseValues;
  readonly outputs: CaseValues;
  /** What a hook gave by name for the program as a whole, with its `errors`. */
  readonly whole?: Readonly<Record<string, unknown>>;
}

export type CaseRunner = (forest: Forest, root: Node, calls: Calls) => Awaitable<CaseResults | typeof TIMED_OUT>;

/** The generated code is made once for a problem, so that all its runs share the warm-up; the rest once for a run. */
export type CaseRunnerFactory = (list: CaseList) => CaseRunner;

/** For pure functions: each distinct subtree is applied to all the cases at once, and its column is kept. */
export function byColumns(language: Language, error: Callback, budgetBytes: number): CaseRunnerFactory {
  const functions = language.operations.map(
    (operation) => new ColumnFunction(titleOf(operation), operation.apply as Callback),
  );
  const errorFunction = new ColumnFunction("error", error);
  return ({ cases }) => {
    const subtrees = new SubtreeColumns(language, functions, cases, new ColumnCache(cases.length, budgetBytes));
    const scratch: Partial<Record<Storage, CaseValues>> = {};
    const errorColumn = (storage: Storage): CaseValues => {
      scratch[storage] ??= emptyColumn(storage, cases.length);
      return scratch[storage];
    };

    return (forest, root) => {
      const outputs = subtrees.outputsOf(forest, root);
      const errors = errorFunction.over([outputs, cases], errorColumn);
      return { outputs, errors: errors instanceof Float64Array ? errors : boxed(errors) };
    };
  };
}

/** Runs a program on one case after another, and waits for each call that gives a promise. */
export function caseByCase(
  language: Language,
  { error, simulate, timeout, retries }: CheckedDefinition,
): CaseRunnerFactory {
  const compile = createCompiler(language);
  const complaint = "a primitive, or error, changes a case, which other programs share: let it work on a copy";
  let isFirst = true;
  return ({ cases, places, key }) => {
    const checkIsDue = checkSchedule();
    const checked = sampledRows(cases.length).map((row) => cases[row]);
    return (forest, root, calls) => {
      // V8 would take the first `run` for the only one, and after that wrong guess Node 20 may leave a simulation's long
      // loop unoptimized for good. It makes no guess where it has seen a proxy called.
      const run = isFirst ? new Proxy(compile(forest, root), {}) : compile(forest, root);
      isFirst = false;
      const errors: unknown[] = [];
      const outputs = error ? [] : errors;
      // Its own, as several programs may be under way at once.
      const random = simulate && new Random(key);
      let plainly = timeout === undefined && retries === 0;

      function call(index: number): unknown {
        if (simulate) return simulate(run, cases[index], random?.forCell(places ? places[index] : index), calls);
        outputs[index] = run(cases[index]);
        // A third parameter with a default is not meant for the context.
        return error?.length === 3 ? error(outputs[index], cases[index], calls) : error?.(outputs[index], cases[index]);
      }

      function step(index: number): Awaitable<boolean> {
        const value = plainly ? call(index) : calls.make(() => call(index));
        if (!isThenable(value)) return errors.push(value) > 0 && value !== TIMED_OUT;
        // From here on the run may end between two calls.
        const answer = plainly ? calls.await(value) : value;
        plainly = false;
        return Promise.resolve(answer).then((found) => errors.push(found) > 0 && found !== TIMED_OUT);
      }

      const runAll = (): Awaitable<boolean> => inTurn(cases.length, step);
      const finished = error && checkIsDue() ? leavingUnchanged(checked, complaint, runAll) : runAll();
      return andThen(finished, (inTime) => (inTime ? { errors, outputs } : TIMED_OUT));
    };
  };
}
