import { mapInTurn } from "../../core/collections.ts";
import { InputError } from "../../core/input-error.ts";
import { type Estimate, rankCorrelation } from "../../metrics/statistics/estimates.ts";
import { type Summary, summarize } from "../../metrics/statistics/summary.ts";
import { seriesOf } from "../design/columns.ts";
import { type Design, type Group, type Labels, plannedRunOf } from "../design/design.ts";
import type { StudyFolder } from "../saved/study-folder.ts";
import { FinishedRun } from "./finished-run.ts";

/** The most values held at once. A study with more is read in several passes. */
const WINDOW_VALUES = 4_000_000;
/** One at a time, half of a pass would be spent waiting for files. */
const FILES_AT_ONCE = 16;
/** Finer than a figure can show. */
const MOST_STEPS = 250;

/** A figure at each of some generations, or numbers of evaluations. */
export type Curve<Value> = { readonly x: number; readonly y: Value }[];

/**
 * A study's finished runs, read from its folder as they are needed. Each method takes the labels of the groups that
 * it should pool: `{ problem: "ant" }` is every run on the ant. Runs that failed are left out.
 */
export class Findings {
  readonly design: Design;
  private readonly folder: StudyFolder;
  private readonly signal: AbortSignal;
  private readonly series: readonly string[];
  /** By problem, the last generation of its longest run. */
  private readonly longest = new Map<unknown, number>();

  constructor(design: Design, folder: StudyFolder, signal: AbortSignal) {
    this.design = design;
    this.folder = folder;
    this.signal = signal;
    this.series = seriesOf(design.groups);
  }

  /** The problems' labels. */
  get problems(): string[] {
    return [...new Set(this.design.groups.map(({ labels }) => String(labels.problem)))];
  }

  groups(where: Labels = {}): Group[] {
    const wanted = Object.entries(where);
    const groups = this.design.groups.filter(({ labels }) => wanted.every(([name, label]) => labels[name] === label));
    if (groups.length === 0) throw new InputError(`the study has no group with ${JSON.stringify(where)}`);
    return groups;
  }

  /** The run with this number, unless it failed. */
  async run(group: Group, run: number): Promise<FinishedRun | undefined> {
    this.signal.throwIfAborted();
    const planned = plannedRunOf(this.design, group, run);
    const record = await this.folder.load(planned);
    return record && new FinishedRun(planned, record, this.series);
  }

  /** @param most Takes only so many from each group. */
  async *runs(where?: Labels, most = this.design.runs): AsyncGenerator<FinishedRun> {
    for (const group of this.groups(where)) {
      const count = Math.min(most, this.design.runs);
      const atOnce = Math.min(FILES_AT_ONCE, Math.ceil(WINDOW_VALUES / (group.generations + 1) / this.series.length));
      for (let first = 0; first < count; first += atOnce) {
        const reads = Array.from({ length: Math.min(atOnce, count - first) }, (_, next) =>
          this.run(group, first + next),
        );
        for (const run of await Promise.all(reads)) if (run) yield run;
      }
    }
  }

  /** One figure from each run. */
  sample<Value = number>(where: Labels, read: (run: FinishedRun) => Value): Promise<Value[]> {
    return mapInTurn(this.runs(where), read);
  }

  /** For each x in turn, what each reader finds in every run there. */
  async *crossSections(
    where: Labels,
    xs: readonly number[],
    readers: readonly ((run: FinishedRun, x: number) => number)[],
  ): AsyncGenerator<{ x: number; samples: Float64Array[] }> {
    const mostRuns = this.groups(where).length * this.design.runs;
    const span = Math.ceil(WINDOW_VALUES / (mostRuns * readers.length));
    for (let first = 0; first < xs.length; first += span) {
      const window = xs.slice(first, first + span);
      const values = new Float64Array(window.length * readers.length * mostRuns);
      const start = (place: number, reader: number): number => (place * readers.length + reader) * mostRuns;
      let runs = 0;
      for await (const run of this.runs(where)) {
        for (const [reader, read] of readers.entries()) {
          for (let place = 0; place < window.length; place++)
            values[start(place, reader) + runs] = read(run, window[place]);
        }
        runs++;
      }
      for (const [place, x] of window.entries()) {
        yield { x, samples: readers.map((_, reader) => values.subarray(start(place, reader)).subarray(0, runs)) };
      }
    }
  }

  /** A series over the runs, by generation. */
  async curve(where: Labels, series: string): Promise<Curve<Summary>> {
    const read = (run: FinishedRun, generation: number): number => run.at(series, generation);
    return this.trace(where, await this.generationsRun(where), [read], ([values]) => summarize(values));
  }

  /** A series over the runs, by the evaluations that they have spent. */
  async curveByEvaluations(where: Labels, series: string): Promise<Curve<Summary>> {
    const read = (run: FinishedRun, spent: number): number => run.at(series, run.generationAfter(spent));
    return this.trace(where, await this.evaluationsSpent(where), [read], ([values]) => summarize(values));
  }

  /** Spearman's correlation over the runs between a series and the generation's best fitness, by generation. */
  async correlations(where: Labels, series: string): Promise<Curve<Estimate>> {
    const readers = [series, "best"].map((name) => (run: FinishedRun, generation: number) => run.at(name, generation));
    return this.trace(where, await this.generationsRun(where), readers, ([values, best]) =>
      rankCorrelation(values, best),
    );
  }

  /** The same in each run's last generation. */
  async finalCorrelation(where: Labels, series: string): Promise<Estimate> {
    const values = await this.sample(where, (run) => run.at(series));
    return rankCorrelation(values, await this.sample(where, (run) => run.at("best")));
  }

  /** The generations at which curves are taken: all of them, or of a long run some that are evenly spaced. */
  async generationsRun(where: Labels): Promise<number[]> {
    let last = 0;
    for (const group of this.groups(where)) last = Math.max(last, await this.lastGeneration(group));
    return evenlySpaced(0, last);
  }

  /** Where a group's curves end: at its limit, unless no run on its problem came that far. */
  async lastGeneration({ labels: { problem }, generations }: Group): Promise<number> {
    const longest =
      this.longest.get(problem) ?? (summarize(await this.sample({ problem }, (run) => run.generation)).max || 0);
    this.longest.set(problem, longest);
    return Math.min(generations, longest);
  }

  /** The same for curves by evaluations. They begin where every run has its first generation. */
  async evaluationsSpent(where: Labels): Promise<number[]> {
    const least = summarize(await this.sample(where, (run) => run.at("evaluations", 0))).max;
    return evenlySpaced(least, summarize(await this.sample(where, (run) => run.at("evaluations"))).max);
  }

  private async trace<Value>(
    where: Labels,
    xs: readonly number[],
    readers: readonly ((run: FinishedRun, x: number) => number)[],
    reduce: (samples: Float64Array[]) => Value,
  ): Promise<Curve<Value>> {
    return mapInTurn(this.crossSections(where, xs, readers), ({ x, samples }) => ({ x, y: reduce(samples) }));
  }
}

function evenlySpaced(first: number, last: number): number[] {
  if (Number.isNaN(last)) return [];
  const steps = Math.min(last - first, MOST_STEPS);
  return Array.from({ length: steps + 1 }, (_, step) => first + Math.round((step * (last - first)) / (steps || 1)));
}
