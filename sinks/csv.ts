import { readFileSync, statSync } from "node:fs";
import Papa from "papaparse";
import { InputError } from "../core/input-error.ts";
import { CsvRows } from "./csv-rows.ts";
import type { Logged } from "./log-event.ts";
import type { Sink } from "./sink.ts";
import { type Destination, TextSink } from "./text-sink.ts";

/**
 * Writes a row for each generation, and with `demes` one for each deme too. The first run's measures are its columns.
 * A resumed run carries on the file that it wrote before.
 */
export function csvSink(destination: Destination, { demes = false } = {}): Sink {
  const seeds = new Map<number, number>();
  let table: CsvRows | undefined;
  return new TextSink(destination, (event) => {
    if (event.type === "generation" || (demes && event.type === "deme")) {
      return table?.row(seeds.get(event.run), event) ?? "";
    }
    if (event.type === "result") seeds.delete(event.run);
    if (event.type !== "start") return "";
    seeds.set(event.run, event.seed);
    if (table) return "";
    table = new CsvRows(event.settings.measures, demes);
    return table.header + (typeof destination === "string" ? earlierRows(destination, table.header, event) : "");
  });
}

function cellsOf(text: string): string[][] {
  return Papa.parse<string[]>(text, { skipEmptyLines: "greedy" }).data;
}

/** The file may have been saved by a spreadsheet since, or cut off in a row that is made again anyway. */
function earlierRows(path: string, header: string, { run, seed, resumedAt }: Logged<"start">): string {
  if (resumedAt === undefined || !statSync(path, { throwIfNoEntry: false })?.isFile()) return "";
  const [columns] = cellsOf(header);
  const [names = columns, ...rows] = cellsOf(readFileSync(path, "utf8"));
  const whole = rows.at(-1)?.length === columns.length ? rows : rows.slice(0, -1);
  const isOwn = (row: string[]): boolean =>
    Number(row[0]) === run && Number(row[1]) === seed && !row.map(Number).includes(Number.NaN);
  if (String(names) !== String(columns) || !whole.every(isOwn)) {
    throw new InputError("the file holds something other than this run's rows, so it is left as it was");
  }
  return whole.flatMap((row) => (Number(row[2]) <= resumedAt ? [`${row}\n`] : [])).join("");
}
