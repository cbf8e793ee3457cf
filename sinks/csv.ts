import Papa from "papaparse";
import { InputError } from "../core/input-error.ts";
import { type OutputKind, type OutputOptions, refuseForeignFile } from "../platform/node/files/output-file.ts";
import { CsvContinuation } from "./csv-continuation.ts";
import { CsvRows, fixedColumns } from "./csv-rows.ts";
import type { LogEvent, Logged } from "./log/log-event.ts";
import { MixedRunsError, type Sink } from "./sink.ts";
import { type Destination, TextSink } from "./text-sink.ts";

export interface CsvOptions extends OutputOptions {
  /** Adds a row for each deme. @default false */
  readonly demes?: boolean;
  /** Carries the file on even if the run begins at generation 0, as one resumed before any progress does. */
  readonly resumed?: boolean;
}

/** A table to which someone has added text is theirs. */
export const GENERATIONS_CSV: OutputKind = {
  name: "a table of generations that Skerry wrote",
  recognizes(head) {
    const [names, ...rows] = Papa.parse<string[]>(head, { skipEmptyLines: "greedy" }).data;
    const startsWith = (columns: string[]): boolean => columns.every((name, column) => names?.[column] === name);
    // The last row may be cut short.
    const cells = rows.slice(0, head.endsWith("\n") ? undefined : -1).flat();
    return [false, true].map(fixedColumns).some(startsWith) && !cells.map(Number).includes(Number.NaN);
  },
};

/**
 * Writes a row for each generation, and with `demes` one for each deme too. The first run's measures are its columns.
 * A resumed run carries on the file that it wrote before.
 */
export function csvSink(destination: Destination, { demes = false, force = false, resumed }: CsvOptions = {}): Sink {
  const seeds = new Map<number, number>();
  let table: CsvRows | undefined;
  let continuation: CsvContinuation | undefined;

  function begin(start: Logged<"start">): string {
    table = new CsvRows(start.settings.measures, demes);
    if (typeof destination !== "string") return table.header;
    if (resumed || start.resumedAt !== undefined) {
      continuation = new CsvContinuation(destination, table.header, start, force);
      return "";
    }
    if (!force) refuseForeignFile(destination, GENERATIONS_CSV);
    return table.header;
  }

  function format(event: LogEvent): string {
    if (event.type === "start") {
      if (seeds.has(event.run)) throw new MixedRunsError();
      seeds.set(event.run, event.seed);
      return table ? "" : begin(event);
    }
    if (event.type === "generation" || (demes && event.type === "deme")) {
      if (!table)
        throw new InputError("csvSink needs the start event: subscribe it to `events$` as soon as the run is made");
      const row = table.row(seeds.get(event.run), event);
      return continuation ? continuation.add(row) : row;
    }
    if (event.type === "result" || event.type === "failure") seeds.delete(event.run);
    return continuation && event.type === "result" && event.ending !== "aborted" ? continuation.end() : "";
  }

  return new TextSink(destination, format, () => continuation !== undefined && !force);
}
