import { figure } from "../../core/numbers.ts";
import { hasGoal } from "../../core/problem.ts";
import { summarize } from "../../metrics/statistics/summary.ts";
import { type Comparison, compareGroups, PERFORMANCE } from "../analysis/comparisons.ts";
import type { Findings } from "../analysis/findings.ts";
import { successRate } from "../analysis/success.ts";
import { nameOf } from "../design/design.ts";
import { type ReportTable, twoPlaces, withInterval } from "./content.ts";

export async function outcomeTable(findings: Findings): Promise<ReportTable> {
  const rows: string[][] = [];
  for (const group of findings.groups()) {
    const best = await findings.sample(group.labels, (run) => run.at("bestOfRun"));
    const reached = await findings.sample(group.labels, (run) => run.generationsTo());
    const evaluations = summarize(await findings.sample(group.labels, (run) => run.evaluationsTo()));
    const { mean, quartiles } = summarize(best);
    const goal = hasGoal(group.setups[0].experiment.problem) ? "the goal" : "none";
    rows.push([
      nameOf(group),
      String(best.length),
      withInterval(mean),
      figure(quartiles.value),
      group.target === undefined ? goal : figure(group.target),
      withInterval(successRate(reached), (share) => `${Math.round(100 * share)}%`),
      figure(summarize(reached).quartiles.value),
      figure(evaluations.quartiles.value),
    ]);
  }
  return {
    title: "Outcomes",
    caption:
      "Brackets hold 95% intervals. Generations and evaluations to the target are medians of the runs that reached it.",
    header: ["Group", "Runs", "Mean best", "Median best", "Target", "Success", "Generations", "Evaluations"],
    rows,
  };
}

export async function comparisonTable(findings: Findings): Promise<ReportTable> {
  const cells = ({ effect, holm }: Comparison): string[] => [withInterval(effect, twoPlaces), figure(holm)];
  const rows: string[][] = [];
  for (const problem of findings.problems) {
    const byFitness = await compareGroups(findings, problem, PERFORMANCE.bestOfRun);
    const byCost = await compareGroups(findings, problem, PERFORMANCE.evaluationsToTarget);
    for (const [pair, test] of byFitness.entries()) {
      rows.push([nameOf(test.first), test.second.caption, ...cells(test), ...cells(byCost[pair])]);
    }
  }
  return {
    title: "Comparisons",
    caption:
      "The chance that a run of the first group beats one of the second (Vargha and Delaney's A; 0.5 is no difference), " +
      "and Mann and Whitney's p with Holm's correction within a problem. comparisons.csv has the measures too.",
    header: ["First", "Second", "Ends fitter", "p", "Reaches the target in fewer evaluations", "p"],
    rows,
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
