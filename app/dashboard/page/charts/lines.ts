import type { RunHistory } from "../../../../sinks/log/history.ts";
import { demeCount } from "../../../../sinks/log/layout.ts";
import type { Logged } from "../../../../sinks/log/log-event.ts";
import type { ViewState } from "../view-state.ts";
import { runLabel } from "../view-state.ts";

const MOST_DEME_LINES = 8;

export type Figures = Logged<"generation" | "deme">;
export type Reading = (figures: Figures) => number | null | undefined;

/** One line of every chart. */
export interface Line {
  readonly label: string;
  readonly color: string;
  readonly leading: boolean;
  /** Its value at each of the charts' generations: null if invalid, and undefined if it has none there. */
  values(read: Reading): (number | null | undefined)[];
}

export interface Lines {
  readonly generations: number[];
  /** In the order of drawing, so the leading one is last. */
  readonly lines: Line[];
}

function eventsOf(series: RunHistory["generations" | "demes"]): Map<number, Figures[]> {
  return new Map(series.entries.map(({ generation, items }) => [generation, items.map(({ event }) => event)]));
}

/** The run in view, and behind it either the other runs or its own demes. */
export function linesOf({ history, run, theme }: ViewState, behind: "runs" | "demes" | "nothing"): Lines {
  const runs = behind === "runs" ? [...[...history.runs.values()].filter((other) => other !== run), run] : [run];
  const wholes = runs.map(({ generations }) => eventsOf(generations));
  const generations = [...new Set(wholes.flatMap((events) => [...events.keys()]))].sort((a, b) => a - b);

  function line(label: string, color: string, events: Map<number, Figures[]>, pick: Picker): Line {
    const aligned = generations.map((generation) => events.get(generation));
    const values = (read: Reading): ReturnType<Line["values"]> => aligned.map((found) => found && pick(found, read));
    return { label, color, leading: events === wholes.at(-1), values };
  }

  if (behind === "runs") {
    return {
      generations,
      lines: runs.map((one, at) => line(runLabel(one), theme.line(one.start.run), wholes[at], nth(0))),
    };
  }
  const whole = line("whole population", behind === "demes" ? theme.ink : theme.accent, wholes[0], nth(0));
  if (behind === "nothing") return { generations, lines: [whole] };
  const [demes, count] = [eventsOf(run.demes), demeCount(run.start.settings)];
  const parts =
    count <= MOST_DEME_LINES
      ? Array.from({ length: count }, (_, deme) => line(`deme ${deme}`, theme.line(deme), demes, nth(deme)))
      : [
          line("lowest deme", theme.line(0), demes, ranked(0)),
          line("median deme", theme.line(2), demes, ranked(0.5)),
          line("highest deme", theme.line(1), demes, ranked(1)),
        ];
  return { generations, lines: [...parts, whole] };
}

type Picker = (found: readonly Figures[], read: Reading) => ReturnType<Reading>;

function nth(index: number): Picker {
  return (found, read) => found[index] && read(found[index]);
}

function ranked(share: number): Picker {
  return (found, read) => {
    const values = Float64Array.from(found.map(read).filter((value) => typeof value === "number")).sort();
    return values[Math.round(share * (values.length - 1))] ?? null;
  };
}
