import { holm, mannWhitney, type RankTest } from "../../metrics/statistics/rank-test.ts";
import type { Group } from "../design/design.ts";
import type { Findings } from "./findings.ts";
import type { FinishedRun } from "./finished-run.ts";

/** With more groups than this on a problem, each is compared only with the first. */
export const MOST_FOR_ALL_PAIRS = 8;
/** A corrected p below this is significant. */
export const SIGNIFICANCE = 0.05;

export interface Comparison extends RankTest {
  readonly first: Group;
  readonly second: Group;
  /** Corrected for the other pairs on the same problem. */
  readonly holm: number;
}

/** Turned so that an effect above ½ says that the first group does better. A run that misses the target ranks last. */
export const PERFORMANCE = {
  bestOfRun: (run: FinishedRun): number => -run.loss(run.at("bestOfRun")),
  generationsToTarget: (run: FinishedRun): number => -run.generationsTo(),
  evaluationsToTarget: (run: FinishedRun): number => -run.evaluationsTo(),
  "bestOfRun.size": (run: FinishedRun): number => -run.size,
};

/** Rank tests between a problem's groups. One that steps through settings is no random sample, and is left out. */
export async function compareGroups(
  findings: Findings,
  problem: string,
  read: (run: FinishedRun) => number,
): Promise<Comparison[]> {
  const groups = findings.groups({ problem }).filter(({ setups }) => setups.length === 1);
  const tests: Omit<Comparison, "holm">[] = [];
  for (const [place, first] of groups.slice(0, groups.length > MOST_FOR_ALL_PAIRS ? 1 : -1).entries()) {
    const sample = await findings.sample(first.labels, read);
    for (const second of groups.slice(place + 1)) {
      tests.push({ first, second, ...mannWhitney(sample, await findings.sample(second.labels, read)) });
    }
  }
  const corrected = holm(tests.map(({ p }) => p));
  return tests.map((test, place) => ({ ...test, holm: corrected[place] }));
}
