import { InputError, messageOf } from "../../core/input-error.ts";
import type { CaseEvaluator, Problem } from "../../core/problem.ts";
import type { Forest, Node } from "../../core/program/forest.ts";
import { Program } from "../../core/program/program.ts";
import { Random } from "../../core/random.ts";
import { byColumns, bySimulation, type CaseResults, type CaseRunner, caseByCase } from "./case-runners.ts";
import {
  type CheckedDefinition,
  checkedCases,
  checkedDefinition,
  languageOf,
  type ProblemDefinition,
} from "./definition.ts";
import { type Callback, described, type Language } from "./language.ts";

const QUOTED_CHARACTERS = 200;
const CACHE_MEGABYTES = 64;

/** A problem made of plain functions. Fitness must depend on nothing but the program and the run's seed. */
export function defineProblem<Case = undefined, State = Case, Value = number>(
  definition: ProblemDefinition<Case, State, Value>,
): Problem {
  const checked = checkedDefinition(definition);
  const { name, maximize, goal } = checked;
  const language = languageOf(checked);
  const { shared, fresh } = caseRunners(checked, language);

  /** Reads something off each program's results. Whatever goes wrong, the message shows the program. */
  function reader<Reading>(
    forest: Forest,
    runCases: CaseRunner,
    read: (results: CaseResults) => Reading,
  ): (root: Node) => Reading {
    return (root) => {
      try {
        return read(runCases(forest, root));
      } catch (cause) {
        const text = String(Program.detach(forest, [root])[0]);
        const program = text.length > QUOTED_CHARACTERS ? `${text.slice(0, QUOTED_CHARACTERS)}…` : text;
        const Failure = cause instanceof InputError ? InputError : Error;
        throw new Failure(`the problem "${name}" failed on ${program}: ${messageOf(cause)}`, { cause });
      }
    };
  }

  function cases(forest: Forest, seed: number): CaseEvaluator {
    const errorsOf = reader(forest, shared(forest, seed), (results) => checkedErrors(results).slice());
    const outputsOf = reader(forest, shared(forest, seed), outputRow);
    return { errors: (roots) => Array.from(roots, errorsOf), outputs: (roots) => Array.from(roots, outputsOf) };
  }

  return {
    name,
    primitives: language.primitives,
    maximize,
    goal,
    floor: checked.cases !== undefined && !checked.combine ? 0 : undefined,
    cacheUnused: Boolean(checked.cacheMegabytes) && !keepsValues(checked, language),
    evaluator(forest, seed, options) {
      const runCases = options?.fresh ? fresh(seed) : shared(forest, seed);
      const fitnessOf = reader(forest, runCases, (results) => fitnessFrom(checked, results));
      return ({ roots, fitness }) => {
        for (let index = 0; index < roots.length; index++) fitness[index] = fitnessOf(roots[index]);
      };
    },
    cases: checked.cases === undefined ? undefined : cases,
  };
}

function keepsValues({ error }: CheckedDefinition, { operations }: Language): boolean {
  return error !== undefined && operations.every(({ kind }) => kind !== "lazy");
}

interface CaseRunners {
  /** The demes of a run are set up one after another, and get one runner, which lasts only as long as they do. */
  shared(forest: Forest, seed: number): CaseRunner;
  /**
   * Works out every node of a program anew on each case, and keeps nothing. Every run begins with such a scoring, so
   * forests that come after it get a new shared runner: what the user's functions read may have changed between runs.
   */
  fresh(seed: number): CaseRunner;
}

/** What the evaluators with one seed have in common. */
interface Shared {
  readonly seed: number;
  readonly cases: unknown[];
  readonly byForest: WeakMap<Forest, CaseRunner>;
  runner?: WeakRef<CaseRunner>;
}

function caseRunners(definition: CheckedDefinition, language: Language): CaseRunners {
  const { cases = [undefined], error, simulate, cacheMegabytes = CACHE_MEGABYTES } = definition;
  const plain = error ? caseByCase(language, error) : bySimulation(language, simulate as Callback);
  const fastest = keepsValues(definition, language)
    ? byColumns(language, error as Callback, cacheMegabytes * 2 ** 20)
    : plain;

  let latest: Shared | undefined;
  function sharedBy(seed: number): Shared {
    if (latest?.seed === seed) return latest;
    const drawn = typeof cases === "function" ? checkedCases(cases(new Random({ seed, purpose: "cases" }))) : cases;
    latest = { seed, cases: drawn as unknown[], byForest: new WeakMap() };
    return latest;
  }

  return {
    shared(forest, seed) {
      const shared = sharedBy(seed);
      const runner = shared.byForest.get(forest) ?? shared.runner?.deref() ?? fastest(shared.cases, seed);
      if (!shared.byForest.has(forest)) shared.runner = new WeakRef(runner);
      shared.byForest.set(forest, runner);
      return runner;
    },
    fresh(seed) {
      const shared = sharedBy(seed);
      shared.runner = undefined;
      return plain(shared.cases, seed);
    },
  };
}

function fitnessFrom({ cases, combine }: CheckedDefinition, results: CaseResults): number {
  if (cases === undefined) return checkedFitness("simulate", results.errors[0]);
  const errors = checkedErrors(results);
  if (combine) return checkedFitness("combine", combine(errors.slice(), outputRow(results)));
  let sum = 0;
  for (let index = 0; index < errors.length; index++) sum += errors[index];
  return sum;
}

function checkedFitness(source: string, fitness: unknown): number {
  if (typeof fitness === "number") return fitness;
  throw new InputError(`${source} must give the fitness as a number, not ${described(fitness)}`);
}

/** NaN passes: it marks the program as invalid. */
function checkedErrors({ errors }: CaseResults): Float64Array {
  const row = errors instanceof Float64Array ? errors : new Float64Array(errors.length);
  if (row !== errors) {
    for (let index = 0; index < row.length; index++) {
      const error = errors[index];
      row[index] = typeof error === "number" ? error : refuseError(error, index);
    }
  }
  for (let index = 0; index < row.length; index++) if (row[index] < 0) refuseError(row[index], index);
  return row;
}

function refuseError(error: unknown, index: number): never {
  throw new InputError(`the error of case ${index + 1} must be a number, 0 or more, not ${described(error)}`);
}

/** An output that is neither a number nor a Boolean is represented by its error. */
function outputRow({ errors, outputs }: CaseResults): Float64Array {
  if (!Array.isArray(outputs)) return new Float64Array(outputs);
  return Float64Array.from(outputs, (output, index) =>
    Number(typeof output === "number" || typeof output === "boolean" ? output : errors[index]),
  );
}
