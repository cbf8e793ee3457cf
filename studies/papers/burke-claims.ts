import { mapInTurn } from "../../core/collections.ts";
import { amongMany, type Estimate } from "../../metrics/statistics/estimates.ts";
import { spearman } from "../../metrics/statistics/spearman.ts";
import { summarize } from "../../metrics/statistics/summary.ts";
import type { Check, Claim } from "../analysis/claims.ts";
import type { Findings } from "../analysis/findings.ts";

type Bounds = Pick<Check, "above" | "below">;

/** The problems that the paper discusses. */
const DISCUSSED = ["ant", "parity5"];
const EXPERIMENTS = ["random", "stepped-tournament", "stepped-recombination"];
const PHENOTYPIC = ["phenotypes", "phenotypicEntropy"];
const DISTANCES = ["editDistance1", "editDistance2"];

export async function burkeClaims(findings: Findings): Promise<Claim[]> {
  function atTheEnd(problems: string[], variants: string[], names: string[], bounds: Bounds): Promise<Check[]> {
    const cases = variants.flatMap((variant) => problems.map((problem) => ({ problem, variant })));
    return each(cases, names, async (where, series) => ({
      where: `${where.problem}, ${where.variant}, ${series}`,
      statistic: "Spearman with best fitness",
      estimate: await findings.finalCorrelation(where, series),
      ...bounds,
    }));
  }

  async function alongRuns(problem: string, series: string): Promise<Check> {
    const correlations = await findings.sample({ problem }, (run) => spearman(run.series(series), run.series("best")));
    const statistic = "mean Spearman within a run";
    return { where: `${problem}, ${series}`, statistic, estimate: summarize(correlations).mean, above: 0 };
  }

  async function mostOfTheTime(problem: string, series: string, sign: 1 | -1): Promise<Check> {
    const curve = await findings.correlations({ problem }, series);
    const share = (counts: (found: Estimate) => boolean): number =>
      curve.filter(({ y }) => counts(y)).length / curve.length;
    const estimate = {
      value: share(({ value }) => sign * value > 0),
      low: share((found) => surely(sign, found)),
      high: share((found) => !surely(-sign, found)),
    };
    const statistic = `share of generations with a ${sign > 0 ? "positive" : "negative"} correlation`;
    return { where: `${problem}, ${series}`, statistic, estimate, above: 0.5 };
  }

  async function changesSign(problem: string): Promise<Check> {
    const estimate = { value: 0, low: 0, high: 0 };
    const { measures } = findings.groups({ problem })[0];
    for (const series of measures) {
      const plain = await findings.correlations({ problem, variant: "random" }, series);
      const curve = plain.map(({ y }) => ({ y: amongMany(y, plain.length * measures.length) }));
      const bothWays = (counts: (sign: number, found: Estimate) => boolean): number =>
        Number([1, -1].every((sign) => curve.some(({ y }) => counts(sign, y))));
      estimate.value += bothWays((sign, { value }) => sign * value > 0);
      estimate.low += bothWays(surely);
      estimate.high += bothWays((sign, found) => !surely(-sign, found));
    }
    return { where: problem, statistic: "measures whose correlation takes both signs", estimate, above: 0 };
  }

  const byCount = "The interval runs from what is sure at 95% in each generation to what is still possible.";
  return [
    {
      statement: "Runs that end with more phenotypes and more entropy end fitter, in every experiment.",
      checks: await atTheEnd(DISCUSSED, EXPERIMENTS, PHENOTYPIC, { below: 0 }),
    },
    {
      statement: "The number of genotypes says little about how well a run ends.",
      method: 'We read "little" as a correlation between −0.5 and 0.5.',
      checks: await atTheEnd(DISCUSSED, EXPERIMENTS, ["genotypes"], { above: -0.5, below: 0.5 }),
    },
    {
      statement: "The fitter populations of a run lie closer to their best program.",
      method: "Each run gives one correlation, over its generations, between edit distance and best fitness.",
      checks: await each(DISCUSSED, DISTANCES, alongRuns),
    },
    {
      statement: "Independent runs that end closer to their best program end fitter.",
      checks: await atTheEnd(DISCUSSED, ["random"], DISTANCES, { above: 0 }),
    },
    {
      statement: "Regression shows the same trends as the ant and parity.",
      checks: [
        ...(await atTheEnd(["koza1"], ["random"], PHENOTYPIC, { below: 0 })),
        ...(await atTheEnd(["koza1"], ["random"], ["genotypes"], { above: -0.5, below: 0.5 })),
        ...(await atTheEnd(["koza1"], ["random"], DISTANCES, { above: 0 })),
      ],
    },
    {
      statement: "In most generations, the fitter runs have more phenotypic diversity.",
      method: byCount,
      checks: await each(findings.problems, PHENOTYPIC, (problem, series) => mostOfTheTime(problem, series, -1)),
    },
    {
      statement: "In most generations, the fitter runs have smaller edit distances.",
      method: byCount,
      checks: await each(findings.problems, DISTANCES, (problem, series) => mostOfTheTime(problem, series, 1)),
    },
    {
      statement: "Correlations between diversity and fitness change sign as a run goes on.",
      method: "Only the independent runs count, and a sign is sure at 95% over all generations and measures together.",
      checks: await Promise.all(findings.problems.map(changesSign)),
    },
  ];
}

/** A check for each series in each case. */
function each<Case>(
  cases: Case[],
  names: string[],
  check: (one: Case, name: string) => Promise<Check>,
): Promise<Check[]> {
  const pairs = cases.flatMap((one) => names.map((name) => [one, name] as const));
  return mapInTurn(pairs, (pair) => check(...pair));
}

/** Whether the whole interval has this sign. */
function surely(sign: number, { low, high }: Estimate): boolean {
  return sign * low > 0 && sign * high > 0;
}
