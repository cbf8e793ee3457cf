import { mapInTurn } from "../../core/collections.ts";
import { ranks } from "../../core/ranks.ts";
import { holm, mannWhitney, type RankTest } from "../../metrics/statistics/rank-test.ts";
import { MOST_FOR_ALL_PAIRS } from "./comparisons.ts";
import type { Findings } from "./findings.ts";
import { type GroupOutcome, outcomeOf } from "./outcomes.ts";

export interface RankedGroup extends GroupOutcome {
  /** From 1. Groups that tie share it. */
  readonly rank: number;
  /** The first group against this one. `holm` is corrected for all pairs, since any group could have come first. */
  readonly test?: RankTest & { readonly holm: number };
}

/** A problem's groups, best first. */
export interface Ranking {
  readonly problem: string;
  readonly groups: readonly RankedGroup[];
  readonly failedRuns: number;
}

/** The rankings of the problems that have groups to compare. A group that steps through settings is no random sample. */
export async function rankingsOf(findings: Findings): Promise<Ranking[]> {
  const rankings: Ranking[] = [];
  for (const problem of findings.problems) {
    const groups = findings.groups({ problem }).filter(({ setups }) => setups.length === 1);
    const outcomes = await mapInTurn(groups, (group) => outcomeOf(findings, group));
    const finished = outcomes.filter(({ runs }) => runs > 0);
    const failedRuns = outcomes.reduce((sum, { runs }) => sum + findings.design.runs - runs, 0);
    if (finished.length > 1)
      rankings.push({ problem, groups: rank(finished, await meritsOf(findings, finished)), failedRuns });
  }
  return rankings;
}

/**
 * Puts all runs in one order, so that one test decides and none is chosen after seeing the results: first those that
 * reached the target, by their evaluations, then the others, by their fitness. A higher merit is better.
 */
async function meritsOf(findings: Findings, outcomes: readonly GroupOutcome[]): Promise<number[][]> {
  const [times, losses]: number[][] = [[], []];
  for (const { group } of outcomes) {
    for await (const run of findings.runs(group.labels)) {
      const time = run.evaluationsTo();
      times.push(Number.isFinite(time) ? time : Number.POSITIVE_INFINITY);
      losses.push(Number.isFinite(time) ? Number.NEGATIVE_INFINITY : run.loss(run.at("bestOfRun")));
    }
  }
  const [byTime, byLoss] = [ranks(times), ranks(losses)];
  const merits = Array.from(ranks(times.map((_, run) => -byTime[run] - byLoss[run])));
  return outcomes.map(({ runs }) => merits.splice(0, runs));
}

function rank(outcomes: readonly GroupOutcome[], merits: readonly number[][]): RankedGroup[] {
  const means = merits.map((sample) => sample.reduce((sum, merit) => sum + merit, 0) / sample.length);
  const order = [...outcomes.keys()].sort((a, b) => means[b] - means[a]);
  const tests = order
    .slice(0, order.length > MOST_FOR_ALL_PAIRS ? 1 : -1)
    .flatMap((first, place) => order.slice(place + 1).map((second) => mannWhitney(merits[first], merits[second])));
  // The pairs that are not tested count as showing nothing, which can only raise the others' p.
  const pairs = (order.length * (order.length - 1)) / 2;
  const corrected = holm(Array.from({ length: pairs }, (_, pair) => tests[pair]?.p ?? 1));
  return order.map((index, place) => ({
    ...outcomes[index],
    rank: 1 + means.filter((mean) => mean > means[index]).length,
    test: place > 0 ? { ...tests[place - 1], holm: corrected[place - 1] } : undefined,
  }));
}
