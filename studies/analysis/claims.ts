import { figure } from "../../core/numbers.ts";
import type { Estimate } from "../../metrics/statistics/estimates.ts";
import { mannWhitney } from "../../metrics/statistics/rank-test.ts";
import { summarize } from "../../metrics/statistics/summary.ts";

export type Verdict = "holds" | "does not hold" | "undecided";

/** One case of a claim: where a figure should lie, and where the runs put it. */
export interface Check {
  /** The case, such as "ant, late". */
  readonly where: string;
  /** What the estimate is of. */
  readonly statistic: string;
  readonly estimate: Estimate;
  readonly above?: number;
  readonly below?: number;
  readonly note?: string;
}

export interface Claim {
  readonly statement: string;
  /** How the statement was turned into checks. */
  readonly method?: string;
  readonly checks: readonly Check[];
}

/** A check holds if its whole interval lies where it should, and does not if none of it does. */
export function verdictOfCheck({ estimate: { low, high }, above = -Infinity, below = Infinity }: Check): Verdict {
  if (low > above && high < below) return "holds";
  return high <= above || low >= below ? "does not hold" : "undecided";
}

/** A claim holds if all its checks do. One that does not refutes it. */
export function verdictOf({ checks }: Claim): Verdict {
  const verdicts = checks.map(verdictOfCheck);
  if (verdicts.includes("does not hold")) return "does not hold";
  return verdicts.length === 0 || verdicts.includes("undecided") ? "undecided" : "holds";
}

/** Checks by a rank test that the first sample's values tend to be lower than the second's. */
export function checkLower(where: string, first: readonly number[], second: readonly number[]): Check {
  const { p, effect } = mannWhitney(second, first);
  const [ours, theirs] = [first, second].map((sample) => {
    // The lower of two middle values, since one that is infinite has no midpoint.
    const sorted = Float64Array.from(sample)
      .filter((value) => !Number.isNaN(value))
      .sort();
    const median = sorted[(sorted.length - 1) >> 1] ?? Number.NaN;
    return median === Infinity ? "∞" : figure(median);
  });
  const note = `medians ${ours} and ${theirs}; p = ${figure(p)}`;
  return { where, statistic: "chance that the first is lower", estimate: effect, above: 0.5, note };
}

/** Checks that the first sample's mean is within this share of the second's. */
export function checkAlike(where: string, first: readonly number[], second: readonly number[], share: number): Check {
  const [ours, theirs] = [summarize(first).mean, summarize(second).mean];
  const scale = Math.abs(theirs.value);
  const value = (ours.value - theirs.value) / scale;
  const margin = Math.hypot(ours.high - ours.value, (ours.value / theirs.value) * (theirs.high - theirs.value)) / scale;
  return {
    where,
    statistic: "relative difference of the means",
    estimate: { value, low: value - margin, high: value + margin },
    above: -share,
    below: share,
    note: `means ${figure(ours.value)} and ${figure(theirs.value)}`,
  };
}
