import { figure } from "../../../core/numbers.ts";
import type { History, RunHistory } from "../../../sinks/log/history.ts";
import type { Logged } from "../../../sinks/log/log-event.ts";
import type { Theme } from "./theme.ts";

/** What the viewer has picked. Whatever is not picked follows the latest. */
export interface Picked {
  run?: number;
  generation?: number;
}

/** All that the page is drawn from. */
export interface ViewState {
  readonly history: History;
  readonly run: RunHistory;
  /** The generation shown, which is one that the history has kept. */
  readonly generation: number;
  readonly isLatest: boolean;
  /** A new object whenever the colours or the window's size change. */
  readonly theme: Theme;
}

export type Renderer = (view: ViewState) => void;

export function viewOf(history: History, picked: Picked, theme: Theme): ViewState | undefined {
  const runs = [...history.runs.values()];
  const run = history.runs.get(picked.run ?? -1) ?? runs.findLast(({ generations }) => generations.last) ?? runs.at(-1);
  if (!run) return undefined;
  const { generations } = run;
  const shown = generations.at(picked.generation ?? Number.POSITIVE_INFINITY)[0] ?? generations.first;
  return { history, run, generation: shown?.generation ?? 0, isLatest: shown === generations.last, theme };
}

/** A resumed run may have found its best before its log began, so that only its result tells of it. */
export function bestOf({ run, generation, isLatest }: ViewState): Logged<"result">["best"] | undefined {
  return run.bests.at(generation)[0] ?? (isLatest ? run.latest("result")?.best : undefined);
}

export function runLabel({ start: { run, seed, settings } }: RunHistory): string {
  return `${run}: ${settings.problem.name}, ${settings.model.kind}, seed ${seed}`;
}

/** JSON has null for a figure that is invalid or undefined. */
export function shown(value: number | null | undefined): string {
  return typeof value === "number" ? figure(value) : "–";
}

export const LACKS_DETAILS = "Add --details to --json to record them.";
