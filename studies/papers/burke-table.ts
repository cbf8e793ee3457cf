import { figure } from "../../core/numbers.ts";
import { summarize } from "../../metrics/statistics/summary.ts";
import type { Findings } from "../analysis/findings.ts";
import { type ReportTable, twoPlaces, withInterval } from "../report/content.ts";

/** Spearman with the best fitness, minimum, maximum, deviation. */
type Printed = readonly (number | undefined)[];

/** What is not printed, or could not be read in our copy. */
const _ = undefined;

/** Table 1 of Burke et al. (2002), under its printed headings: random, step-t, step-r. */
// biome-ignore format: a row of the table on each line
const TABLE_1: Readonly<Record<string, Readonly<Record<string, readonly Printed[]>>>> = {
  ant: {
    best: [[_, 0, 39, 11.221], [_, 0, 50, 15.378], [_, 0, 73, 15.944]],
    genotypes: [[0.2673, 402, 491, 18.339], [-0.0533, 1, 476, 120.109], [0.511, 271, 487, 44.238]],
    pseudoIsomorphs: [[0.4135, 75, 339, 66.0767], [0.0874, 1, 291, 74.3093], [0.5816, 67, 354, 63.1815]],
    phenotypes: [[-0.2214, 24, 57, 8.2239], [-0.2029, 1, 54, 9.415], [-0.0079, 13, 62, 7.3103]],
    phenotypicEntropy: [[-0.358, 0.4829, 1.3339, 0.1939], [-0.597, 0, 1.2927, 0.2584], [-0.4506, 0.601, 1.3498, 0.1958]],
    editDistance1: [[-0.0128, 0.0876, 0.5082, 0.089], [-0.4799, 0, 0.3746, 0.0824], [-0.1646, 0.0558, 0.8245, 0.111]],
    editDistance2: [[0.2874, 0.4864, 7.0751, 1.3466], [-0.4196, 0, 3.5343, 0.7675], [-0.0606, 0.5201, 6.0184, 1.0564]],
  },
  parity5: {
    best: [[_, 3, 12, 1.8762], [_, 4, 15, 2.267], [_, 3, 15, 2.7734]],
    genotypes: [[0.1788, 412, 482, 14.0285], [-0.3165, 9, 470, 103.544], [0.3295, 269, 484, 38.224]],
    pseudoIsomorphs: [[0.2388, 45, 89, 10.0312], [0.2221, 1, 119, 19.2771], [0.35, 23, 123, 20.2564]],
    phenotypes: [[-0.7326, 6, 16, 1.8999], [-0.7796, 1, 15, 2.3756], [-0.8494, 3, 15, 2.3427]],
    phenotypicEntropy: [[_, 0.5431, 0.9444, _], [_, 0, _, _], [_, 0.0176, 0.8829, _]],
    editDistance1: [[], [], []],
    editDistance2: [[], [], []],
  },
};

/** The experiment that each printed column appears to hold, and the one that its heading names. */
const COLUMNS = [
  { heading: "random", holds: "random", names: "random" },
  { heading: "step-t", holds: "stepped-recombination", names: "stepped-tournament" },
  { heading: "step-r", holds: "stepped-tournament", names: "stepped-recombination" },
];

async function measured(findings: Findings, problem: string, variant: string, series: string): Promise<number[]> {
  const { min, max, sd } = summarize(await findings.sample({ problem, variant }, (run) => run.at(series)));
  return [(await findings.finalCorrelation({ problem, variant }, series)).value, min, max, sd];
}

/** Counts the printed figures that lie nearer to ours when the two columns are exchanged, and when they are not. */
async function evidenceOfSwap(findings: Findings, problem: string): Promise<string> {
  const gains: number[] = [];
  for (const [series, printed] of Object.entries(TABLE_1[problem])) {
    for (const [column, { holds, names }] of COLUMNS.entries()) {
      const exchanged = await measured(findings, problem, holds, series);
      const asHeaded = await measured(findings, problem, names, series);
      for (const [place, value = Number.NaN] of printed[column].entries()) {
        gains.push(Math.abs(asHeaded[place] - value) - Math.abs(exchanged[place] - value));
      }
    }
  }
  const [nearer, further] = [gains.filter((gain) => gain > 0).length, gains.filter((gain) => gain < 0).length];
  return `that brings ${nearer} printed figures nearer to these runs, and takes ${further} further away`;
}

export async function burkeTables(findings: Findings): Promise<ReportTable[]> {
  const tables: ReportTable[] = [];
  for (const [problem, bySeries] of Object.entries(TABLE_1)) {
    const rows: string[][] = [];
    for (const [column, { heading, holds }] of COLUMNS.entries()) {
      for (const [series, printed] of Object.entries(bySeries)) {
        const ours = (await measured(findings, problem, holds, series)).map(figure);
        const correlation = await findings.finalCorrelation({ problem, variant: holds }, series);
        ours[0] = series === "best" ? "" : withInterval(correlation, twoPlaces);
        const experiment = heading === holds ? holds : `${holds} ("${heading}")`;
        rows.push([experiment, series, ...ours.flatMap((cell, place) => [cell, String(printed[column][place] ?? "")])]);
      }
    }
    tables.push({
      title: `Table 1, ${problem}: the last generation, here and in the paper`,
      caption:
        'The paper\'s columns "step-t" and "step-r" look swapped, so each stands beside the other\'s experiment: ' +
        `${await evidenceOfSwap(findings, problem)}. A blank could not be read in our copy of the paper.`,
      header: [
        "Experiment",
        "Series",
        ...["Spearman", "Minimum", "Maximum", "Deviation"].flatMap((name) => [name, "paper"]),
      ],
      rows,
    });
  }
  return tables;
}
