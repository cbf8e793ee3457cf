// A table is best split by its rows: each thread then does the same work, and every shared subtree is still computed once.
import type { Plan } from "../../actors/experiment/plan.ts";
import type { SerializedExperiment } from "../../actors/experiment/serialization.ts";
import { usefulHosts } from "../../actors/transport/partitions.ts";
import type { Problem } from "../../core/problem.ts";
import type { RowSplitting, TableProblem } from "../../problems/regression/threads/row-splitting.ts";
import { mapColumns } from "../../problems/table/shared-columns.ts";

/** Past this, the breeding of one block would keep its threads waiting. */
const THREADS_PER_BLOCK = 4;

type PlannedProblem = Pick<Plan, "problem" | "builtInProblem">;

/** A function of the user's own cannot run on a helper, which loads no module. */
const splittingOf = ({ problem, builtInProblem }: PlannedProblem): RowSplitting | undefined =>
  builtInProblem ? (problem as TableProblem).splitting : undefined;

/** Per-case errors are found by one thread, so a run that reads them is better split by its actors. */
export const splitsRows = (plan: Plan): boolean => splittingOf(plan) !== undefined && !plan.needsCases;

/** The plan for a host that has so many threads to itself. */
export function withThreads(plan: Plan, threads: number): Plan {
  if (threads < 2 || !splitsRows(plan)) return plan;
  const evaluator = { value: splittingOf(plan)?.evaluatorOn(threads), enumerable: true };
  // A spread would lose the record of the part that made it.
  const problem = Object.defineProperties({}, { ...Object.getOwnPropertyDescriptors(plan.problem), evaluator });
  return { ...plan, problem: problem as Problem };
}

/** The same experiment, with a table that threads can be sent without a copy for each. */
export function withSharedTable(plan: PlannedProblem, serialized: SerializedExperiment): SerializedExperiment {
  const splitting = splittingOf(plan);
  if (!splitting) return serialized;
  const { problem, ...rest } = serialized.experiment as { problem: unknown };
  return { ...serialized, experiment: { ...rest, problem: mapColumns(problem, splitting.shared) } };
}

/** How many of a run's threads should have actors. */
export function hostsAmong(plan: Plan, threads: number): number {
  const isCutFreely = plan.model.kind === "cellular" && plan.model.blocks === undefined;
  return Math.min(
    usefulHosts(plan),
    isCutFreely && splitsRows(plan) ? Math.ceil(threads / THREADS_PER_BLOCK) : threads,
  );
}
