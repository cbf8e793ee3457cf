import { count, figure } from "../../core/numbers.ts";
import { SIGNIFICANCE } from "../analysis/comparisons.ts";
import type { GroupOutcome } from "../analysis/outcomes.ts";
import type { RankedGroup, Ranking } from "../analysis/ranking.ts";
import { percent, pValue, timeToTarget } from "./content.ts";

/** Runs that fall short after budgets this far apart were not given the same chance. */
const UNEQUAL_BUDGETS = 1.25;
const MOST_NAMED = 3;

/** What a study found on one problem, in plain sentences. */
export interface Conclusion {
  readonly problem: string;
  /** Which group is best, and whether that is significant. */
  readonly headline: string;
  /** By how much, and which way is better. */
  readonly details: readonly string[];
}

export function conclusionOf({ problem, groups, failedRuns }: Ranking): Conclusion {
  const [first, second] = groups;
  const { maximize } = first.group.setups[0].settings;
  const details = [
    margin(first, second, "the next"),
    groups.length > 2 ? margin(first, groups[groups.length - 1], "the last") : "",
    budgets(groups),
    failedRuns > 0 ? `This leaves out ${count(failedRuns, "run")} that failed, which may bias it.` : "",
    `${maximize ? "Higher" : "Lower"} fitness is better.`,
  ];
  return { problem, headline: `On ${problem}, ${headline(groups)}.`, details: details.filter(Boolean) };
}

export function isBeaten({ test }: RankedGroup): boolean {
  return test !== undefined && test.holm < SIGNIFICANCE && test.effect.value > 0.5;
}

function named({ group }: GroupOutcome): string {
  return `“${group.caption}”`;
}

function listed(groups: readonly GroupOutcome[]): string {
  const names = groups.slice(0, MOST_NAMED).map(named);
  if (groups.length > MOST_NAMED) names.push(count(groups.length - MOST_NAMED, "other"));
  return new Intl.ListFormat("en-GB").format(names);
}

function headline(groups: readonly RankedGroup[]): string {
  const [first, ...others] = groups;
  const tied = groups.filter(({ rank }) => rank === 1);
  const beaten = others.filter(isBeaten).length;
  if (tied.length === groups.length) return "all settings tie";
  if (tied.length > 1) return `${listed(tied)} tie for first place`;
  if (beaten === others.length) return `${named(first)} is best, and significantly so`;
  if (beaten === 0) return `no setting is shown to be best: ${named(first)} ranks first, but that may be chance`;
  return `${named(first)} ranks first, and is significantly better than ${beaten} of the ${others.length} other settings`;
}

function margin(first: RankedGroup, other: RankedGroup, place: string): string {
  const both = (show: (outcome: GroupOutcome) => string): string => `${show(first)} against ${show(other)}`;
  const successes = first.success.value + other.success.value;
  const success = `success is ${both(({ success }) => percent(success.value))}`;
  const cost = `evaluations per solution ${both(({ evaluationsPerSolution }) => timeToTarget(evaluationsPerSolution))}`;
  const fitness = `median best fitness ${successes > 0 ? "" : "is "}${both(({ medianBest }) => figure(medianBest))}`;
  const figures = [
    ...(successes > 0 ? [success, cost] : []),
    fitness,
    `and median size ${both(({ size }) => figure(size))} nodes`,
  ];
  const wins = percent(other.test?.effect.value ?? Number.NaN);
  const verdict = `${isBeaten(other) ? "" : "not "}significant after correction (${pValue(other.test?.holm ?? Number.NaN)})`;
  return (
    `Against ${place}, ${named(other)}, a run of the first wins ${wins} of the time, which is ${verdict}. ` +
    `Its ${figures.join("; ")}.${successes === 0 ? " Neither reached the target." : ""}`
  );
}

function budgets(groups: readonly RankedGroup[]): string {
  const missing = groups.filter(({ evaluationsOfMisses }) => !Number.isNaN(evaluationsOfMisses));
  const sorted = missing.toSorted((a, b) => a.evaluationsOfMisses - b.evaluationsOfMisses);
  const [least, most] = [sorted[0], sorted[sorted.length - 1]];
  if (!least || most.evaluationsOfMisses <= UNEQUAL_BUDGETS * least.evaluationsOfMisses) return "";
  const spent = (group: RankedGroup): string =>
    `${figure(group.evaluationsOfMisses)} evaluations under ${named(group)}`;
  return `The budgets differ: a run that reached no target spent ${spent(most)}, but ${spent(least)}.`;
}
