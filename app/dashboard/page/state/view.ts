import { figure } from "../../../../core/numbers.ts";
import type { History } from "../../../../sinks/log/history.ts";
import type { Logged } from "../../../../sinks/log/log-event.ts";
import type { RunHistory } from "../../../../sinks/log/run-history.ts";
import type { Control } from "../../controls.ts";
import type { Status } from "../../source.ts";
import type { Elements } from "../dom.ts";
import type { Theme } from "../theme.ts";
import type { Received } from "./received.ts";

/** What the viewer has picked. A run or generation that is not picked follows the latest. */
export interface Picked {
  run?: number;
  generation?: number;
  /** What colours the grid, and the map of islands. */
  layer?: string;
  measure?: string;
  /** The objectives on the axes of the front. */
  x?: string;
  y?: string;
  /** The one that is singled out. */
  deme?: number;
  /** The name of the chart that is enlarged. */
  chart?: string;
  /** The first and last generation on the charts. */
  zoom?: readonly [number, number];
  hideDemes?: boolean;
  hideRuns?: boolean;
}

/** All that the page is drawn from. */
export interface ViewState {
  readonly history: History;
  readonly run: RunHistory;
  /** The generation shown, which is one that the history has kept. */
  readonly generation: number;
  /** The one that is shown while none is picked. */
  readonly latest: number;
  readonly isLatest: boolean;
  /** Whether the run may still go on, as far as the page can tell. */
  readonly isLive: boolean;
  readonly picked: Readonly<Picked>;
  readonly status?: Status;
  /** A new object whenever the colours or the window's size change. */
  readonly theme: Theme;
}

/** What each panel is given. */
export interface Page extends Elements {
  /** Aborted when the dashboard is taken off the page. */
  readonly signal: AbortSignal;
  choose(change: Picked): void;
  send(control: Control): Promise<void>;
}

export type Renderer = (view: ViewState) => void;

/** Of runs that overlap, one that is still going on comes before a later one that is over. */
export function latestRun({ runs }: History): RunHistory | undefined {
  const all = [...runs.values()];
  const begun = all.filter(({ generations }) => generations.last);
  return begun.findLast(({ ended }) => !ended) ?? begun.at(-1) ?? all.at(-1);
}

export function viewOf({ history, status }: Received, picked: Picked, theme: Theme): ViewState | undefined {
  const run = history.runs.get(picked.run ?? -1) ?? latestRun(history);
  if (!run) return undefined;
  const { generations } = run;
  const isLive = !run.ended && status !== undefined;
  const latest = (isLive ? latestPictured(run) : undefined) ?? generations.last?.generation ?? 0;
  const generation = (generations.upTo(picked.generation ?? latest) ?? generations.first)?.generation ?? 0;
  return { history, run, generation, latest, isLatest: generation >= latest, isLive, picked, status, theme };
}

/** A picture comes a little after its generation, so the page waits for it rather than show a gap. */
function latestPictured({ grids, fronts, archives, generations }: RunHistory): number | undefined {
  const entries: readonly { generation: number }[] =
    [grids, fronts, archives].find(({ size }) => size > 0)?.entries ?? [];
  return entries.findLast(({ generation }) => generations.entryAt(generation))?.generation;
}

/** The result, if the generation shown is its own. */
export function resultInView({ run, generation }: ViewState): Logged<"result"> | undefined {
  const result = run.latest("result");
  return result?.generation === generation ? result : undefined;
}

/** Picking a generation also picks its run, so that it stays in view when another begins. */
export function atGeneration({ run }: ViewState, generation: number): Picked {
  return { run: run.start.run, generation };
}

/** JSON has null for a figure that is invalid or undefined. */
export function shown(value: number | null | undefined): string {
  return typeof value === "number" ? figure(value) : "–";
}

export const LACKS_DETAILS = "Add --details to --json to record them.";
