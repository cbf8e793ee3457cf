import Papa from "papaparse";
import { VERSION } from "../../core/version.ts";
import type { Estimate } from "../../metrics/statistics/estimates.ts";
import { rankCorrelation } from "../../metrics/statistics/estimates.ts";
import { summarize } from "../../metrics/statistics/summary.ts";
import { compareGroups, PERFORMANCE } from "../analysis/comparisons.ts";
import type { Findings } from "../analysis/findings.ts";
import type { FinishedRun } from "../analysis/finished-run.ts";
import {
  factorColumnsOf,
  RUN_COLUMNS,
  SIZE_COLUMN,
  seriesOf,
  settingCellsOf,
  settingColumnsOf,
} from "../design/columns.ts";
import { type Design, type Group, plannedRunOf } from "../design/design.ts";
import type { Scalar } from "../design/flatten.ts";
import type { RunFailure } from "../make-runs.ts";
import { OUTPUTS, type StudyFolder } from "../saved/study-folder.ts";

const SETTINGS_FORMAT = 1;
const ROWS_AT_ONCE = 200;

type Row = (Scalar | undefined)[];

/** Writes everything but the report. No file holds a time or a host, so equal studies write equal files. */
export async function writeDataFiles(
  folder: StudyFolder,
  findings: Findings,
  failures: readonly RunFailure[],
): Promise<void> {
  await folder.publish(OUTPUTS.runs, csv(runRows(findings, failures)));
  await folder.publish(OUTPUTS.generations, csv(generationRows(findings)));
  await folder.publish(OUTPUTS.curves, csv(curveRows(findings)));
  await folder.publish(OUTPUTS.comparisons, csv(comparisonRows(findings)));
  await folder.publish(OUTPUTS.programs, programLines(findings));
  await folder.publish(OUTPUTS.settings, [JSON.stringify(settingsOf(findings.design), null, 2), "\n"]);
}

/** An undefined or invalid figure is an empty cell, which R, pandas and spreadsheets all read as missing. */
async function* csv(rows: AsyncIterable<Row>): AsyncGenerator<string> {
  // Papa's own pattern for a formula misses one that holds a line break.
  const text = (batch: Row[]): string => `${Papa.unparse(batch, { newline: "\n", escapeFormulae: /^[=+\-@\t\r]/ })}\n`;
  let batch: Row[] = [];
  for await (const row of rows) {
    batch.push(row.map((cell) => (typeof cell === "number" && !Number.isFinite(cell) ? undefined : cell)));
    if (batch.length < ROWS_AT_ONCE) continue;
    yield text(batch);
    batch = [];
  }
  if (batch.length > 0) yield text(batch);
}

const cellsOf = ({ value, low, high }: Estimate): Row => [value, low, high];

function labelCells({ factors }: Design, { labels }: Group): Row {
  return factors.map((factor) => labels[factor]);
}

async function* runRows(findings: Findings, failures: readonly RunFailure[]): AsyncGenerator<Row> {
  const { design } = findings;
  const series = seriesOf(design.groups);
  const settings = settingColumnsOf(design);
  const errors = new Map(failures.map(({ group, run, message }) => [`${group} ${run}`, message]));
  yield [...factorColumnsOf(design), ...RUN_COLUMNS, ...series, SIZE_COLUMN, ...settings, "error"];

  for (const group of design.groups) {
    for (let number = 0; number < design.runs; number++) {
      const planned = plannedRunOf(design, group, number);
      const own = settingCellsOf(design, group, planned);
      const run = await findings.run(group, number);
      const reached = run?.generationsTo() ?? Number.NaN;
      yield [
        ...labelCells(design, group),
        number,
        planned.seed,
        run?.generation,
        Number.isNaN(reached) ? undefined : Number.isFinite(reached),
        reached,
        run?.evaluationsTo(),
        ...series.map((name) => run?.at(name)),
        run?.size,
        ...settings.map((name) => own.get(name)),
        errors.get(`${group.index} ${number}`),
      ];
    }
  }
}

async function* generationRows(findings: Findings): AsyncGenerator<Row> {
  const { design } = findings;
  const series = seriesOf(design.groups);
  yield [...factorColumnsOf(design), "run", "seed", "generation", ...series];
  for await (const run of findings.runs()) {
    const lead = [...labelCells(design, run.group), run.run, run.seed];
    const columns = series.map((name) => run.series(name));
    for (let generation = 0; generation <= run.generation; generation++) {
      yield [...lead, generation, ...columns.map((values) => values[generation])];
    }
  }
}

async function* curveRows(findings: Findings): AsyncGenerator<Row> {
  const { design } = findings;
  const figures = "runs mean meanLow meanHigh sd min median max spearman spearmanLow spearmanHigh".split(" ");
  yield [...factorColumnsOf(design), "generation", "series", ...figures];
  for (const group of design.groups) {
    const series = seriesOf([group]);
    const generations = Array.from(
      { length: (await findings.lastGeneration(group)) + 1 },
      (_, generation) => generation,
    );
    const readers = series.map((name) => (run: FinishedRun, generation: number) => run.at(name, generation));
    for await (const { x, samples } of findings.crossSections(group.labels, generations, readers)) {
      for (const [place, name] of series.entries()) {
        const { count, mean, sd, min, quartiles, max } = summarize(samples[place]);
        const correlation = rankCorrelation(samples[place], samples[series.indexOf("best")]);
        const spread = [count, ...cellsOf(mean), sd, min, quartiles.value, max];
        yield [...labelCells(design, group), x, name, ...spread, ...cellsOf(correlation)];
      }
    }
  }
}

async function* comparisonRows(findings: Findings): AsyncGenerator<Row> {
  yield ["problem", "first", "second", "quantity", "firstIs", "chance", "chanceLow", "chanceHigh", "p", "pHolm"];
  for (const problem of findings.problems) {
    const measures = new Set(findings.groups({ problem }).flatMap((group) => ["meanSize", ...group.measures]));
    const finals = Array.from(measures, (name) => [name, (run: FinishedRun) => run.at(name)] as const);
    for (const [quantity, read] of [...Object.entries(PERFORMANCE), ...finals]) {
      const firstIs = measures.has(quantity) ? "higher" : "better";
      for (const { first, second, effect, p, holm } of await compareGroups(findings, problem, read))
        yield [problem, first.caption, second.caption, quantity, firstIs, ...cellsOf(effect), p, holm];
    }
  }
}

// Not a column of runs.csv: a program can be longer than a spreadsheet's cell.
async function* programLines(findings: Findings): AsyncGenerator<string> {
  for await (const finished of findings.runs()) {
    const { group, run, seed, program } = finished;
    yield `${JSON.stringify({ ...group.labels, run, seed, fitness: finished.at("bestOfRun"), program })}\n`;
  }
}

function settingsOf({ title, seed, runs, groups }: Design): object {
  const described = groups.map(({ labels, target, setups }) => ({
    labels,
    target,
    steps: setups.map(({ settings }) => settings),
  }));
  return { format: SETTINGS_FORMAT, version: VERSION, title, seed, runs, groups: described };
}
