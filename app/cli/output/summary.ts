import type { Result, RunEvent, StartEvent } from "../../../actors/events.ts";
import { count, figure } from "../../../core/numbers.ts";
import { indented } from "../../../core/program/text/indent.ts";
import { deviation, mean, tally } from "../../../metrics/measures/tally.ts";
import { columnNames } from "../../../sinks/csv-rows.ts";
import { describePopulation } from "../../../sinks/log/layout.ts";
import { listingsOf } from "./front-and-archive.ts";
import type { Reporter } from "./reporter.ts";
import { Trend } from "./trend.ts";

const ENDINGS = { solved: "Solved in", finished: "Finished at", stopped: "Stopped at", aborted: "Interrupted at" };

/** What is being run, in a few words. */
export function headline({ settings }: StartEvent): string {
  return `${settings.problem.name}: ${describePopulation(settings)}`;
}

/** Aligns rows of cells: the first column to the left, those marked numeric to the right. */
export function columns(rows: readonly (readonly string[])[], numeric: number): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const pad = (cell: string, column: number): string =>
    column > 0 && column <= numeric ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  return rows.map((row) => `${row.map(pad).join("  ").trimEnd()}\n`).join("");
}

/** The fixed figures and then the measures, each under a name of its own. */
function named(fixed: Record<string, number>, measures: Readonly<Record<string, number>>): [string, number][] {
  const names = columnNames(Object.keys(measures), Object.keys(fixed));
  return [
    ...Object.entries(fixed),
    ...Object.values(measures).map((value, place): [string, number] => [names[place], value]),
  ];
}

function bestOf({ best: { fitness, program } }: Result): string {
  return `Best fitness: ${figure(fitness)}\nBest program (${count(program.size, "node")}, depth ${program.depth}):\n${indented(program)}\n`;
}

/** One run in full: its best program, and how fitness, size and each measure moved. */
export function runSummary(): Reporter {
  const trends = new Map<string, Trend>();
  let title = "";
  let settings: Partial<StartEvent["settings"]> = {};
  let firstGeneration: number | undefined;

  function summary(result: Result): string {
    const { seed, ending, generation, individuals, seconds } = result;
    const rows = Array.from(trends, ([name, trend]) => [
      name,
      figure(trend.first),
      figure(trend.last),
      trend.sparkline(),
    ]);
    const table =
      rows.length > 0 ? `\n${columns([["generation", `${firstGeneration}`, `${generation}`, ""], ...rows], 2)}` : "";
    const listings = listingsOf(result, settings).map(
      ({ title, rows }) =>
        `\n${title}\n${
          rows.length > 0
            ? columns(
                rows.map((row) => ["", ...row]),
                rows[0].length - 1,
              )
            : ""
        }`,
    );
    const reason = result.stoppedBy ? `, by the rule ${result.stoppedBy}` : "";
    const outcome = `${ENDINGS[ending]} generation ${generation}, after ${count(individuals, "individual")} and ${seconds.toFixed(2)} s${reason}.`;
    return `${title}, seed ${seed}\n${outcome}\n\n${bestOf(result)}${listings.join("")}${table}`;
  }

  return {
    event(event: RunEvent) {
      if (event.type === "start") [title, settings] = [headline(event), event.settings];
      if (event.type === "generation") {
        firstGeneration ??= event.generation;
        for (const [name, value] of named(
          { "best fitness": event.best, "mean size": event.meanSize },
          event.measures,
        )) {
          trends
            .set(name, trends.get(name) ?? new Trend())
            .get(name)
            ?.add(value);
        }
      }
      return event.type === "result" ? summary(event) : "";
    },
    close: () => "",
  };
}

/** Several runs: a line for each, then their final figures side by side and the best program of all. */
export function batchSummary(): Reporter {
  const finals = new Map<string, number[]>();
  let champion: Result | undefined;
  let direction = 1;
  let runs = 0;
  let solved = 0;

  return {
    event(event, run) {
      if (event.type === "start") direction = event.settings.maximize ? -1 : 1;
      if (event.type === "start" && run === 0) return `${headline(event)}\n`;
      if (event.type !== "result") return "";
      const { seed, best, generation, ending, measures } = event;
      if (!champion || direction * best.fitness < direction * champion.best.fitness) champion = event;
      // Half a run would bias the final figures.
      if (ending !== "aborted") {
        runs++;
        solved += Number(event.solved);
        for (const [name, value] of named({ "best fitness": best.fitness, "last generation": generation }, measures)) {
          finals
            .set(name, finals.get(name) ?? [])
            .get(name)
            ?.push(value);
        }
      }
      return `seed ${seed}: best ${figure(best.fitness)}, ${ENDINGS[ending].toLowerCase()} generation ${generation}\n`;
    },
    close() {
      if (!champion) return "";
      const rows = Array.from(finals, ([name, values]) => {
        const tallied = tally(Float64Array.from(values));
        return [
          name,
          ...[mean(tallied), deviation(tallied), tallied.values[0], tallied.values[tallied.values.length - 1]].map(
            figure,
          ),
        ];
      });
      const table = runs > 0 ? `${columns([["at the end", "mean", "sd", "min", "max"], ...rows], 4)}\n` : "";
      return `\nSolved ${solved} of ${count(runs, "run")}.\n\n${table}From seed ${champion.seed}:\n${bestOf(champion)}`;
    },
  };
}
