import type { Problem } from "../../core/problem.ts";
import {
  type CheckedDefinition,
  checkedDefinition,
  hasCases,
  languageOf,
  type ProblemDefinition,
  variesOf,
} from "./definition.ts";
import type { Language, Operation } from "./language.ts";
import { BACKOFF_MS } from "./scoring/calls.ts";
import { caseListOf } from "./scoring/case-lists.ts";
import { columnsOf } from "./scoring/numbers.ts";
import { keepsValues, Scoring } from "./scoring/scoring.ts";

/** By evaluator, which a copy of the problem has too. */
const definitions = new WeakMap<Problem["evaluator"], CheckedDefinition>();

/** A problem made of plain functions. Fitness must depend on nothing but the program and the run's seed. */
export function defineProblem<
  Case = undefined,
  State = Case,
  Value = number,
  Tree extends string = never,
  Trees = [Tree] extends [never] ? unknown : Record<Tree, Value>,
>(definition: ProblemDefinition<Case, State, Value, Tree, Trees>): Problem {
  const checked = checkedDefinition(definition);
  return problemOf(checked, languageOf(checked));
}

/** The same problem with other meanings for its primitives, if `defineProblem` made it. */
export function withOperations(
  { evaluator, primitives }: Problem,
  operations: readonly Operation[],
): Problem | undefined {
  const checked = definitions.get(evaluator);
  return checked && problemOf(checked, { primitives, operations });
}

function problemOf(checked: CheckedDefinition, language: Language): Problem {
  const { name, maximize, goal, cases, sample, timeout, retries, concurrency, evaluateBatch } = checked;
  const scoring = new Scoring(checked, language);
  const columns = columnsOf(checked);
  const counted = Array.isArray(cases) || (cases !== undefined && sample);
  const caseCount = counted ? scoring.allCases(0).length : undefined;
  // A program of a batch that is timed out has a second call, alone.
  const callsPerProgram = (): number =>
    checked.error || checked.simulate
      ? caseListOf(checked, scoring.allCases(0), 0).cases.length
      : 1 + Number(evaluateBatch !== undefined);

  // Checkpoints number a module's objects and functions in order, so a new one here must be absent unless asked for.
  const problem: Problem = {
    name,
    primitives: language.primitives,
    maximize,
    goal,
    // A perfect fitness does not complete a front or an archive, so only a goal ends such a run early.
    floor: cases !== undefined && !checked.combine && !columns ? 0 : undefined,
    columns,
    cacheUnused: Boolean(checked.cacheMegabytes) && !keepsValues(checked, language),
    concurrency,
    batchSize: evaluateBatch && checked.batchSize,
    get awaited() {
      return scoring.awaited;
    },
    slow: scoring.slow,
    simulated: !checked.error,
    varies: variesOf(checked),
    sampling: sample,
    heldOut: checked.heldOut !== undefined,
    caseCount,
    timeLimit: timeout && callsPerProgram() * ((retries + 1) * timeout + (retries > 0 ? BACKOFF_MS << retries : 0)),
    evaluator: (forest, seed, options) => scoring.evaluator(forest, seed, options),
    cases: hasCases(checked) ? (forest, seed) => scoring.cases(forest, seed) : undefined,
  };
  definitions.set(problem.evaluator, checked);
  return problem;
}
