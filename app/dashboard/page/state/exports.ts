import { CsvRows } from "../../../../sinks/csv-rows.ts";
import type { History } from "../../../../sinks/log/history.ts";
import type { LogEvent } from "../../../../sinks/log/log-event.ts";
import type { RunHistory } from "../../../../sinks/log/run-history.ts";
import {
  forgottenRuns,
  sampledCommands,
  sampledDemes,
  sampledGenerations,
  sampledMigrations,
  sampledPictures,
  sentences,
} from "./sampling.ts";

export interface Saved {
  readonly name: string;
  readonly lines: string[];
}

/** A run of which something is missing has a notice after its start. */
export function logFile(history: History): Saved {
  const all = [sampledGenerations, sampledDemes, sampledPictures, sampledMigrations, sampledCommands];
  const notes = notesOf(history, all);
  const events = history.since(0).flatMap(({ event }): LogEvent[] => {
    const note = event.type === "start" && notes.get(event.run);
    return note
      ? [event, { type: "notice", run: event.run, message: `This log was saved from a page. ${note}` }]
      : [event];
  });
  return {
    name: `log${notes.size > 0 ? "-sampled" : ""}.jsonl`,
    lines: events.map((event) => `${JSON.stringify(event)}\n`),
  };
}

/** If rows are missing, a last column says so in the first row of each run concerned. */
export function csvFile(history: History): Saved {
  const runs = [...history.runs.values()];
  const measures = new Set(runs.flatMap(({ start }) => start.settings.measures));
  const table = new CsvRows(
    [...measures],
    runs.some(({ demes }) => demes.last),
  );
  const notes = notesOf(history, [sampledGenerations, sampledDemes]);
  const isSampled = notes.size > 0;
  const noted = (line: string, note: string): string => (isSampled ? `${line.slice(0, -1)},${note}\n` : line);
  const rows = history.since(0).flatMap(({ event }) => {
    if (event.type !== "generation" && event.type !== "deme") return [];
    const note = notes.get(event.run);
    notes.delete(event.run);
    return [noted(table.row(history.runs.get(event.run)?.start.seed, event), note ? `"${note}"` : "")];
  });
  return { name: `generations${isSampled ? "-sampled" : ""}.csv`, lines: [noted(table.header, "sampling"), ...rows] };
}

/** What each run lacks, by its number. The first also tells of runs that are missing altogether. */
function notesOf(history: History, checks: readonly ((run: RunHistory) => string)[]): Map<number, string> {
  const notes = Array.from(history.runs, ([number, run], index): [number, string] => [
    number,
    sentences(index === 0 && forgottenRuns(history), ...checks.map((check) => check(run))),
  ]);
  return new Map(notes.filter(([, note]) => note));
}
