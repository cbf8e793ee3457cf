import type { Result, RunEvent, StartEvent } from "../../../actors/events.ts";
import { entryOf } from "../../../core/collections.ts";
import { count, figure } from "../../../core/numbers.ts";
import { indented } from "../../../core/program/text/indent.ts";
import { rangeOf } from "../../../core/ranks.ts";
import { deviation, mean, tally } from "../../../metrics/measures/tally.ts";
import { columnNames } from "../../../sinks/csv-rows.ts";
import { describePopulation } from "../../../sinks/log/layout.ts";
import { columns } from "./columns.ts";
import { listingsOf } from "./front-and-archive.ts";
import { Trend } from "./trend.ts";

const ENDINGS = { solved: "Solved in", finished: "Finished at", stopped: "Stopped at", aborted: "Interrupted at" };

/** Turns a command's runs into text for people. */
interface Reporter {
  /** The text that this event of run number `run` adds, if any. */
  event(event: RunEvent, run: number): string;
  /** The text that follows the last run. */
  close(): string;
}

/** What is being run, in a few words. */
export function headline({ settings }: StartEvent): string {
  return `${settings.problem.name}: ${describePopulation(settings)}`;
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
    const reason = result.stoppedBy ? `, by the rule ${result.stoppedBy}` : "";
    const outcome = `${ENDINGS[ending]} generation ${generation}, after ${count(individuals, "individual")} and ${seconds.toFixed(2)} s${reason}.`;
    return `${title}, seed ${seed}\n${outcome}\n\n${bestOf(result)}${listingsOf(result, settings)}${table}`;
  }

  return {
    event(event: RunEvent) {
      if (event.type === "start") [title, settings] = [headline(event), event.settings];
      if (event.type === "generation") {
        firstGeneration ??= event.generation;
        const figures = named({ "best fitness": event.best, "mean size": event.meanSize }, event.measures);
        for (const [name, value] of figures) entryOf(trends, name, () => new Trend()).add(value);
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
        const figures = named({ "best fitness": best.fitness, "last generation": generation }, measures);
        for (const [name, value] of figures) entryOf(finals, name, () => []).push(value);
      }
      return `seed ${seed}: best ${figure(best.fitness)}, ${ENDINGS[ending].toLowerCase()} generation ${generation}\n`;
    },
    close() {
      if (!champion) return "";
      const rows = Array.from(finals, ([name, values]) => {
        const tallied = tally(Float64Array.from(values));
        return [name, ...[mean(tallied), deviation(tallied), ...rangeOf(tallied.values)].map(figure)];
      });
      const table = runs > 0 ? `${columns([["at the end", "mean", "sd", "min", "max"], ...rows], 4)}\n` : "";
      return `\nSolved ${solved} of ${count(runs, "run")}.\n\n${table}From seed ${champion.seed}:\n${bestOf(champion)}`;
    },
  };
}
