import { readFileSync, statSync } from "node:fs";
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

function earlierRows(path: string, header: string, { run, seed, resumedAt }: Logged<"start">): string {
  if (resumedAt === undefined || !statSync(path, { throwIfNoEntry: false })?.isFile()) return "";
  const text = readFileSync(path, "utf8");
  const rows = text.startsWith(header) ? (text.slice(header.length).match(/.+\n/g) ?? []) : [];
  return rows.filter((row) => row.startsWith(`${run},${seed},`) && Number(row.split(",")[2]) <= resumedAt).join("");
}
