import { count } from "../../../../core/numbers.ts";
import { demeCount } from "../../../../sinks/log/layout.ts";
import type { RunHistory } from "../../../../sinks/log/run-history.ts";
import { runLabel, runName, setupsOf } from "../state/runs.ts";
import type { ViewState } from "../state/view.ts";
import type { Figures, Reading } from "./series.ts";

/** The palette has this many colours. */
const MOST_COLORS = 8;

export type Values = (number | null | undefined)[];

/** One line of every chart. */
export interface Line {
  readonly label: string;
  /** Short enough to stand beside a figure. */
  readonly name: string;
  readonly color: string;
  readonly weight: "leading" | "plain" | "faint";
  /** The deme or the run that it shows, if it shows just one. */
  readonly deme?: number;
  readonly run?: number;
  /** Whether it is the whole population's among its demes'. A chart leaves it out where it would flatten them. */
  readonly isWhole?: boolean;
  /** Its value at each of the charts' generations: null if invalid, and undefined if it has none there. */
  values(read: Reading): Values;
}

export interface Lines {
  readonly generations: number[];
  /** In the order of drawing, so the leading one is last. */
  readonly lines: Line[];
}

type Picker = (found: readonly Figures[], read: Reading) => ReturnType<Reading>;

/** The run in view, and behind it either other runs or, if asked for, its own demes. */
export function linesOf(view: ViewState, others: readonly RunHistory[], byDeme: boolean): Lines {
  const { run, theme, picked } = view;
  const [first, last] = picked.zoom ?? [0, Number.POSITIVE_INFINITY];
  const eventsOf = ({ entries }: RunHistory["generations" | "demes"]): Map<number, Figures[]> =>
    new Map(
      entries
        .filter(({ generation }) => generation >= first && generation <= last)
        .map(({ generation, items }) => [generation, items.map(({ event }) => event)]),
    );
  const runs = [...others, run];
  const wholes = runs.map(({ generations }) => eventsOf(generations));
  const generations = [...new Set(wholes.flatMap((events) => [...events.keys()]))].sort((a, b) => a - b);

  function line(label: string, color: string, events: Map<number, Figures[]>, pick: Picker): Line {
    const aligned = generations.map((generation) => events.get(generation));
    const values = (read: Reading): Values => aligned.map((found) => found && pick(found, read));
    return { label, name: label, color, weight: "plain", values };
  }

  if (others.length > 0) {
    const styles = runStyles(view, runs);
    const lines = runs.map((one, at): Line => {
      const drawn = line(styles[at].label, styles[at].color, wholes[at], nth(0));
      return { ...drawn, ...styles[at], name: runName(one), weight: one === run ? "leading" : "plain" };
    });
    return { generations, lines };
  }
  const whole = line("whole population", byDeme ? theme.ink : theme.accent, wholes[0], nth(0));
  if (!byDeme) return { generations, lines: [{ ...whole, weight: "leading" }] };

  const [demes, total] = [eventsOf(run.demes), demeCount(run.start.settings)];
  const demeLine = (deme: number): Line => ({ ...line(`deme ${deme}`, theme.line(deme), demes, nth(deme)), deme });
  const parts =
    total <= MOST_COLORS
      ? Array.from({ length: total }, (_, deme) => demeLine(deme))
      : [
          line("lowest deme", theme.line(0), demes, ranked(0)),
          line("median deme", theme.line(2), demes, ranked(0.5)),
          line("highest deme", theme.line(1), demes, ranked(1)),
        ];
  const single = singledOut(view);
  if (single === undefined) return { generations, lines: [...parts, { ...whole, weight: "leading", isWhole: true }] };
  const faint = [...parts, { ...whole, isWhole: true }]
    .filter(({ deme }) => deme !== single)
    .map((other): Line => ({ ...other, weight: "faint" }));
  return { generations, lines: [...faint, { ...demeLine(single), weight: "leading" }] };
}

/** A few runs have a colour each. Of more, those that differ only in their seeds share a colour and a label. */
function runStyles({ history, run, theme }: ViewState, runs: RunHistory[]): Pick<Line, "label" | "color" | "run">[] {
  const setups = setupsOf(history);
  const inOrder = runs.toSorted((a, b) => a.start.run - b.start.run);
  const groupOf = (one: RunHistory): string => [one.start.origin?.name, setups.get(one)].filter(Boolean).join(": ");
  const groups = inOrder.filter((one) => one !== run).map(groupOf);
  return runs.map((one) => {
    const own = { label: runLabel(one, setups), run: one.start.run };
    if (runs.length <= MOST_COLORS) return { ...own, color: theme.line(inOrder.indexOf(one)) };
    if (one === run) return { ...own, color: theme.ink };
    const group = groupOf(one);
    const label = `${group}, ${count(groups.filter((other) => other === group).length, "run")}`;
    return { label, color: theme.line([...new Set(groups)].indexOf(group)) };
  });
}

export function singledOut({ run, picked: { deme } }: ViewState): number | undefined {
  return deme !== undefined && deme < demeCount(run.start.settings) ? deme : undefined;
}

function nth(index: number): Picker {
  return (found, read) => found[index] && read(found[index]);
}

function ranked(share: number): Picker {
  return (found, read) => {
    const values = Float64Array.from(found.map(read).filter((value) => typeof value === "number")).sort();
    return values[Math.round(share * (values.length - 1))] ?? null;
  };
}
