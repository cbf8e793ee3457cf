import { type Estimate, proportion } from "../../metrics/statistics/estimates.ts";

/** The share of runs at the target by a generation, given when each got there. Undefined if they had no target. */
export function successRate(generationsTo: readonly number[], by = Number.MAX_VALUE): Estimate {
  const aiming = generationsTo.filter((generation) => !Number.isNaN(generation));
  return proportion(aiming.filter((generation) => generation <= by).length, aiming.length);
}
