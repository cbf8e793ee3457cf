import { z } from "zod";
import type { Run } from "../../actors/run.ts";
import { entryOf } from "../../core/collections.ts";
import type { StoredFormat } from "../../platform/node/files/stored-file.ts";

/** What every run records in each generation, besides its measures. */
export const BASIC_SERIES = ["evaluations", "best", "bestOfRun", "meanSize"];

/** The name of the series that holds a measure's mean over the demes. */
export function withinDemes(measure: string): string {
  return `deme.${measure}`;
}

const schema = z.object({
  program: z.string(),
  /** By name, a value for each generation. */
  series: z.record(z.string(), z.instanceof(Float64Array)),
});

export type RunRecord = z.output<typeof schema>;

export const RUN_FORMAT: StoredFormat<RunRecord> = { name: "skerry-study-run", version: 1, schema };

/** Follows a run to its end. One that was aborted gives nothing. */
export async function record(run: Run, notify: (message: string) => void): Promise<RunRecord | undefined> {
  const series = new Map<string, number[]>();
  const add = (name: string, value: number): void => {
    const values = entryOf(series, name, () => []);
    // A run may change its number of demes, and so lack a series in some generations.
    while (values.length < generation) values.push(Number.NaN);
    values.push(value);
  };
  let generation = 0;
  let bestOfRun: number | undefined;
  let demes: Readonly<Record<string, number>>[] = [];

  run.events$.subscribe({
    next(event) {
      if (event.type === "notice") notify(event.message);
      if (event.type === "best") bestOfRun = event.fitness;
      if (event.type === "deme") demes.push(event.measures);
      if (event.type !== "generation") return;
      add("evaluations", event.evaluations);
      add("best", event.best);
      add("bestOfRun", bestOfRun ?? event.best);
      add("meanSize", event.meanSize);
      for (const [name, value] of Object.entries(event.measures)) {
        add(name, value);
        if (demes.length > 0) add(withinDemes(name), definedMean(demes.map((measures) => measures[name])));
      }
      demes = [];
      generation++;
    },
    // `result` carries the failure.
    error() {},
  });

  const { ending, best } = await run.result;
  if (ending === "aborted") return undefined;
  // Shrinking the best program, after the last generation, may also improve it.
  series.get("bestOfRun")?.splice(-1, 1, best.fitness);
  return {
    program: String(best.program),
    series: Object.fromEntries(Array.from(series, ([name, values]) => [name, Float64Array.from(values)])),
  };
}

/** Whether a run came out the same again. The last digits of a logarithm may differ between versions. */
export function sameRecord(saved: RunRecord, again: RunRecord): boolean {
  const names = Object.keys(saved.series);
  const close = (a: number, b: number): boolean =>
    Object.is(a, b) || Math.abs(a - b) <= 1e-12 * Math.max(1, Math.abs(a));
  const same = (name: string): boolean => {
    const [before, now] = [saved.series[name], again.series[name]];
    const agrees = BASIC_SERIES.includes(name) ? Object.is : close;
    return before.length === now?.length && before.every((value, generation) => agrees(value, now[generation]));
  };
  return saved.program === again.program && names.length === Object.keys(again.series).length && names.every(same);
}

function definedMean(values: readonly number[]): number {
  const defined = values.filter(Number.isFinite);
  return defined.length > 0 ? defined.reduce((sum, value) => sum + value / defined.length, 0) : Number.NaN;
}
