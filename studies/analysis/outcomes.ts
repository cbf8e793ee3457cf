import type { Estimate } from "../../metrics/statistics/estimates.ts";
import { summarize } from "../../metrics/statistics/summary.ts";
import type { Group } from "../design/design.ts";
import type { Findings } from "./findings.ts";
import { successRate } from "./success.ts";

/** How a group's runs ended. A figure of the target is NaN where there is none. */
export interface GroupOutcome {
  readonly group: Group;
  readonly runs: number;
  readonly meanBest: Estimate;
  /** An invalid fitness counts as the worst. */
  readonly medianBest: number;
  readonly success: Estimate;
  /** Medians of the runs that reached the target, or `Infinity` if none did. */
  readonly generationsToTarget: number;
  readonly evaluationsToTarget: number;
  /** What all runs spent until they reached the target or ended, over the number that reached it. */
  readonly evaluationsPerSolution: number;
  /** The median of what a run spent in all. */
  readonly evaluations: number;
  /** The median over the runs that missed the target, or had none. */
  readonly evaluationsOfMisses: number;
  /** The median of the nodes in a run's best program. */
  readonly size: number;
}

export async function outcomeOf(findings: Findings, group: Group): Promise<GroupOutcome> {
  const rows = await findings.sample(group.labels, (run) => {
    const best = run.at("bestOfRun");
    const times = { generationsTo: run.generationsTo(), evaluationsTo: run.evaluationsTo() };
    return { best, loss: run.loss(best), ...times, spent: run.at("evaluations"), size: run.size };
  });
  const medianOf = (name: keyof (typeof rows)[number], among = rows): number =>
    summarize(among.map((row) => row[name])).quartiles.value;
  const success = successRate(rows.map(({ generationsTo }) => generationsTo));
  const misses = rows.filter(({ evaluationsTo }) => !Number.isFinite(evaluationsTo));
  const effort = rows.reduce((sum, { evaluationsTo, spent }) => sum + Math.min(evaluationsTo, spent), 0);
  const middle = rows.toSorted((a, b) => a.loss - b.loss || 0).slice((rows.length - 1) >> 1, (rows.length >> 1) + 1);
  return {
    group,
    runs: rows.length,
    meanBest: summarize(rows.map(({ best }) => best)).mean,
    medianBest: middle.every(({ best }) => Number.isFinite(best)) ? medianOf("best", middle) : Number.POSITIVE_INFINITY,
    success,
    generationsToTarget: success.value === 0 ? Number.POSITIVE_INFINITY : medianOf("generationsTo"),
    evaluationsToTarget: success.value === 0 ? Number.POSITIVE_INFINITY : medianOf("evaluationsTo"),
    evaluationsPerSolution: effort / (rows.length - misses.length),
    evaluations: medianOf("spent"),
    evaluationsOfMisses: medianOf("spent", misses),
    size: medianOf("size"),
  };
}
