import type { Forest, Node } from "../../core/forest.ts";
import { InputError, messageOf } from "../../core/input-error.ts";
import type { CaseEvaluator, Problem } from "../../core/problem.ts";
import { Program } from "../../core/program.ts";
import { Random } from "../../core/random.ts";
import type { Column } from "./call-sites.ts";
import {
  type CheckedDefinition,
  checkedCases,
  checkedDefinition,
  languageOf,
  type ProblemDefinition,
} from "./definition.ts";
import { type Answers, byColumns, bySimulation, caseByCase, type Examination, type Examiner } from "./examiners.ts";
import { type Callback, described, type Language } from "./language.ts";

const QUOTED_CHARACTERS = 200;

/** A problem made of plain functions. Fitness must depend on nothing but the program and the run's seed. */
export function defineProblem<Case = undefined, State = Case, Value = number>(
  definition: ProblemDefinition<Case, State, Value>,
): Problem {
  const checked = checkedDefinition(definition);
  const { name, maximize, goal } = checked;
  const language = languageOf(checked);
  const examinerFor = examiners(checked, language);

  /** Reads something off each program's answers. Whatever goes wrong, the message shows the program. */
  function reader<Reading>(forest: Forest, seed: number, read: (answers: Answers) => Reading): (root: Node) => Reading {
    const examine = examinerFor(seed);
    return (root) => {
      try {
        return read(examine(forest, root));
      } catch (cause) {
        const text = String(Program.detach(forest, [root])[0]);
        const program = text.length > QUOTED_CHARACTERS ? `${text.slice(0, QUOTED_CHARACTERS)}…` : text;
        const Failure = cause instanceof InputError ? InputError : Error;
        throw new Failure(`the problem "${name}" failed on ${program}: ${messageOf(cause)}`, { cause });
      }
    };
  }

  function cases(forest: Forest, seed: number): CaseEvaluator {
    const errorsOf = reader(forest, seed, errorRow);
    const outputsOf = reader(forest, seed, outputRow);
    return { errors: (roots) => Array.from(roots, errorsOf), outputs: (roots) => Array.from(roots, outputsOf) };
  }

  return {
    name,
    primitives: language.primitives,
    maximize,
    goal,
    evaluator(forest, seed) {
      const fitnessOf = reader(forest, seed, (answers) => fitnessFrom(checked, answers));
      return ({ roots, fitness }) => {
        for (let index = 0; index < roots.length; index++) fitness[index] = fitnessOf(roots[index]);
      };
    },
    cases: checked.cases === undefined ? undefined : cases,
  };
}

function examinationOf({ error, simulate, cacheMegabytes }: CheckedDefinition, language: Language): Examination {
  if (!error) return bySimulation(language, simulate as Callback);
  if (language.operations.some(({ kind }) => kind === "lazy")) return caseByCase(language, error);
  return byColumns(language, error, cacheMegabytes * 2 ** 20);
}

/** The demes of a run are set up one after another, and get one examiner, which lasts only as long as they do. */
function examiners(definition: CheckedDefinition, language: Language): (seed: number) => Examiner {
  const examination = examinationOf(definition, language);
  const { cases = [undefined] } = definition;
  const casesFor = (seed: number): Column =>
    typeof cases === "function" ? checkedCases(cases(new Random({ seed, purpose: "cases" }))) : (cases as Column);
  let latest: { seed: number; examiner: WeakRef<Examiner> } | undefined;
  return (seed) => {
    const examiner = (latest?.seed === seed && latest.examiner.deref()) || examination(casesFor(seed), seed);
    latest = { seed, examiner: new WeakRef(examiner) };
    return examiner;
  };
}

function fitnessFrom({ cases, combine }: CheckedDefinition, answers: Answers): number {
  const { errors } = answers;
  if (cases === undefined) return checkedFitness("simulate", errors[0]);
  if (combine) return checkedFitness("combine", combine(errorRow(answers), outputRow(answers)));
  let sum = 0;
  for (let index = 0; index < errors.length; index++) sum += checkedError(errors, index);
  return sum;
}

function checkedFitness(source: string, fitness: unknown): number {
  if (typeof fitness === "number") return fitness;
  throw new InputError(`${source} must give the fitness as a number, not ${described(fitness)}`);
}

/** NaN passes: it marks the program as invalid. */
function checkedError(errors: Column, index: number): number {
  const error = errors[index];
  if (typeof error === "number" && !(error < 0)) return error;
  throw new InputError(`the error of case ${index + 1} must be a number, 0 or more, not ${described(error)}`);
}

function errorRow({ errors }: Answers): Float64Array {
  const row = new Float64Array(errors.length);
  for (let index = 0; index < row.length; index++) row[index] = checkedError(errors, index);
  return row;
}

/** An output that is neither a number nor a Boolean is represented by its error. */
function outputRow({ errors, outputs }: Answers): Float64Array {
  const row = new Float64Array(outputs.length);
  for (let index = 0; index < row.length; index++) {
    const output = outputs[index];
    row[index] =
      typeof output === "number" || typeof output === "boolean" ? Number(output) : checkedError(errors, index);
  }
  return row;
}
