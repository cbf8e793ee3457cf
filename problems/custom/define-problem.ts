import { InputError, messageOf } from "../../core/input-error.ts";
import type { CaseEvaluator, Problem } from "../../core/problem.ts";
import type { Forest, Node } from "../../core/program/forest.ts";
import { Program } from "../../core/program/program.ts";
import { Random } from "../../core/random.ts";
import { type Answers, byColumns, bySimulation, type CaseRunner, caseByCase } from "./case-runners.ts";
import {
  type CheckedDefinition,
  checkedCases,
  checkedDefinition,
  languageOf,
  type ProblemDefinition,
} from "./definition.ts";
import { type Callback, described, type Language } from "./language.ts";

const QUOTED_CHARACTERS = 200;

/** A problem made of plain functions. Fitness must depend on nothing but the program and the run's seed. */
export function defineProblem<Case = undefined, State = Case, Value = number>(
  definition: ProblemDefinition<Case, State, Value>,
): Problem {
  const checked = checkedDefinition(definition);
  const { name, maximize, goal } = checked;
  const language = languageOf(checked);
  const { shared, fresh } = caseRunners(checked, language);

  /** Reads something off each program's answers. Whatever goes wrong, the message shows the program. */
  function reader<Reading>(
    forest: Forest,
    runCases: CaseRunner,
    read: (answers: Answers) => Reading,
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
    const errorsOf = reader(forest, shared(seed), (answers) => checkedErrors(answers).slice());
    const outputsOf = reader(forest, shared(seed), outputRow);
    return { errors: (roots) => Array.from(roots, errorsOf), outputs: (roots) => Array.from(roots, outputsOf) };
  }

  return {
    name,
    primitives: language.primitives,
    maximize,
    goal,
    evaluator(forest, seed, options) {
      const runCases = options?.fresh ? fresh(seed) : shared(seed);
      const fitnessOf = reader(forest, runCases, (answers) => fitnessFrom(checked, answers));
      return ({ roots, fitness }) => {
        for (let index = 0; index < roots.length; index++) fitness[index] = fitnessOf(roots[index]);
      };
    },
    cases: checked.cases === undefined ? undefined : cases,
  };
}

interface CaseRunners {
  /** The demes of a run are set up one after another, and get one runner, which lasts only as long as they do. */
  shared(seed: number): CaseRunner;
  /** Works out every node of a program anew on each case, and keeps nothing. */
  fresh(seed: number): CaseRunner;
}

function caseRunners(definition: CheckedDefinition, language: Language): CaseRunners {
  const { cases = [undefined], error, simulate, cacheMegabytes } = definition;
  const plain = error ? caseByCase(language, error) : bySimulation(language, simulate as Callback);
  const cached = error && language.operations.every(({ kind }) => kind !== "lazy");
  const fastest = cached ? byColumns(language, error, cacheMegabytes * 2 ** 20) : plain;

  let latest: { seed: number; cases: unknown[]; runner?: WeakRef<CaseRunner> } | undefined;
  function runOf(seed: number): NonNullable<typeof latest> {
    if (latest?.seed === seed) return latest;
    const drawn = typeof cases === "function" ? checkedCases(cases(new Random({ seed, purpose: "cases" }))) : cases;
    latest = { seed, cases: drawn as unknown[] };
    return latest;
  }

  return {
    shared(seed) {
      const run = runOf(seed);
      const runner = run.runner?.deref() ?? fastest(run.cases, seed);
      run.runner = new WeakRef(runner);
      return runner;
    },
    fresh: (seed) => plain(runOf(seed).cases, seed),
  };
}

function fitnessFrom({ cases, combine }: CheckedDefinition, answers: Answers): number {
  if (cases === undefined) return checkedFitness("simulate", answers.errors[0]);
  const errors = checkedErrors(answers);
  if (combine) return checkedFitness("combine", combine(errors.slice(), outputRow(answers)));
  let sum = 0;
  for (let index = 0; index < errors.length; index++) sum += errors[index];
  return sum;
}

function checkedFitness(source: string, fitness: unknown): number {
  if (typeof fitness === "number") return fitness;
  throw new InputError(`${source} must give the fitness as a number, not ${described(fitness)}`);
}

/** NaN passes: it marks the program as invalid. */
function checkedErrors({ errors }: Answers): Float64Array {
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
function outputRow({ errors, outputs }: Answers): Float64Array {
  if (!Array.isArray(outputs)) return new Float64Array(outputs);
  return Float64Array.from(outputs, (output, index) =>
    Number(typeof output === "number" || typeof output === "boolean" ? output : errors[index]),
  );
}
