import { figure } from "../../core/numbers.ts";
import { hasGoal } from "../../core/problem.ts";
import { summarize } from "../../metrics/statistics/summary.ts";
import {
  type Comparison,
  compareGroups,
  MOST_FOR_ALL_PAIRS,
  PERFORMANCE,
  SIGNIFICANCE,
} from "../analysis/comparisons.ts";
import type { Findings } from "../analysis/findings.ts";
import { type GroupOutcome, outcomeOf } from "../analysis/outcomes.ts";
import type { RankedGroup, Ranking } from "../analysis/ranking.ts";
import { nameOf } from "../design/design.ts";
import { isBeaten } from "./conclusion.ts";
import { percent, pValue, type ReportTable, timeToTarget, twoPlaces, withInterval } from "./content.ts";

function successCell({ success }: GroupOutcome): string {
  return Number.isNaN(success.value) ? "no target" : withInterval(success, percent);
}

export function rankingTable({ problem, groups }: Ranking): ReportTable {
  const columns: Record<string, (ranked: RankedGroup) => string> = {
    Rank: ({ rank }) => String(rank),
    Group: ({ group }) => group.caption,
    Success: successCell,
    "Evaluations per solution": ({ evaluationsPerSolution }) => timeToTarget(evaluationsPerSolution),
    "Median best": ({ medianBest }) => figure(medianBest),
    "Median size": ({ size }) => figure(size),
    "Chance that the first beats it": ({ test }) => (test ? withInterval(test.effect, percent) : ""),
    Significant: (ranked) => (ranked.test ? `${isBeaten(ranked) ? "✓ yes" : "no"}, ${pValue(ranked.test.holm)}` : ""),
  };
  const rows = groups.map((ranked) => Object.values(columns).map((cell) => cell(ranked)));
  return { title: `Ranking: ${problem}`, header: Object.keys(columns), rows };
}

export async function outcomeTable(findings: Findings): Promise<ReportTable> {
  const columns: Record<string, (outcome: GroupOutcome) => string> = {
    "Mean best": ({ meanBest }) => (Number.isNaN(meanBest.value) ? "invalid" : withInterval(meanBest)),
    "Median best": ({ medianBest }) => figure(medianBest),
    Target: ({ group: { target, setups } }) => {
      if (target !== undefined) return figure(target);
      return hasGoal(setups[0].experiment.problem) ? "the goal" : "none";
    },
    Success: successCell,
    "Generations to target": ({ generationsToTarget }) => timeToTarget(generationsToTarget),
    "Evaluations to target": ({ evaluationsToTarget }) => timeToTarget(evaluationsToTarget),
    "Evaluations in all": ({ evaluations }) => figure(evaluations),
    "Median size": ({ size }) => figure(size),
  };
  const rows: string[][] = [];
  for (const group of findings.groups()) {
    const outcome = await outcomeOf(findings, group);
    const cells = Object.values(columns).map((cell) => (outcome.runs > 0 ? cell(outcome) : ""));
    rows.push([nameOf(group), String(outcome.runs), ...cells]);
  }
  return {
    title: "Outcomes",
    caption:
      "Brackets hold 95% intervals. Generations and evaluations are medians, and those to the target count only " +
      "the runs that reached it. Size is the number of nodes in a run's best program.",
    header: ["Group", "Runs", ...Object.keys(columns)],
    rows,
  };
}

function comparisonCell({ effect, p, holm }: Comparison): string {
  if (Number.isNaN(effect.value)) return "nothing to compare";
  if (Number.isNaN(p)) return pValue(p);
  if (holm >= SIGNIFICANCE) return `unclear, ${pValue(holm)}`;
  const [winner, chance] = effect.value > 0.5 ? ["first", effect.value] : ["second", 1 - effect.value];
  return `✓ ${winner}, ${percent(chance)}, ${pValue(holm)}`;
}

export async function comparisonTable(findings: Findings, problem: string): Promise<ReportTable> {
  const byFitness = await compareGroups(findings, problem, PERFORMANCE.bestOfRun);
  const byCost = await compareGroups(findings, problem, PERFORMANCE.evaluationsToTarget);
  const bySize = await compareGroups(findings, problem, PERFORMANCE["bestOfRun.size"]);
  const reached = new Map<unknown, boolean>();
  for (const group of findings.groups({ problem }))
    reached.set(group, (await findings.sample(group.labels, (run) => run.generationsTo())).some(Number.isFinite));
  const costCell = (test: Comparison): string =>
    reached.get(test.first) || reached.get(test.second) || Number.isNaN(test.effect.value)
      ? comparisonCell(test)
      : "never reached";
  return {
    title: `Comparisons: ${problem}`,
    caption:
      "A tick names the group that is significantly better, with the chance that a run of it beats one of the other " +
      "(Vargha and Delaney's A). p is Mann and Whitney's, with Holm's correction within the column. " +
      (new Set(byFitness.map(({ second }) => second)).size >= MOST_FOR_ALL_PAIRS
        ? "With this many groups, each is compared only with the one that the study lists first. "
        : "") +
      "comparisons.csv has these pairs' chances with their intervals, and the measures too.",
    header: ["First", "Second", "Ends fitter", "Reaches the target in fewer evaluations", "Gives a smaller program"],
    rows: byFitness.map((test, pair) => [
      test.first.caption,
      test.second.caption,
      comparisonCell(test),
      costCell(byCost[pair]),
      comparisonCell(bySize[pair]),
    ]),
  };
}

export async function lastGenerationTable(findings: Findings, problem: string): Promise<ReportTable> {
  const rows: string[][] = [];
  for (const { labels, caption, measures } of findings.groups({ problem })) {
    for (const series of ["best", "meanSize", ...measures]) {
      const { mean, sd, min, max } = summarize(await findings.sample(labels, (run) => run.at(series)));
      const spearman =
        series === "best" ? "" : withInterval(await findings.finalCorrelation(labels, series), twoPlaces);
      rows.push([caption || problem, series, withInterval(mean), ...[sd, min, max].map(figure), spearman]);
    }
  }
  return {
    title: `The last generation: ${problem}`,
    header: ["Group", "Series", "Mean", "Deviation", "Minimum", "Maximum", "Spearman with best"],
    rows,
  };
}
