import { figure } from "../../../core/numbers.ts";
import type { History, RunHistory } from "../../../sinks/history.ts";
import type { Logged } from "../../../sinks/log-event.ts";
import type { Theme } from "./theme.ts";

/** What the viewer has picked. Whatever is not picked follows the latest. */
export interface Choice {
  run?: number;
  generation?: number;
}

/** All that a panel is drawn from. */
export interface Scene {
  readonly history: History;
  readonly run: RunHistory;
  /** The generation shown, which is one that the history has kept. */
  readonly generation: number;
  readonly isLatest: boolean;
  /** A new object whenever the colours or the window's size change. */
  readonly theme: Theme;
}

export type Panel = (scene: Scene) => void;

export function sceneOf(history: History, choice: Choice, theme: Theme): Scene | undefined {
  const runs = [...history.runs.values()];
  const run = history.runs.get(choice.run ?? -1) ?? runs.findLast(({ generations }) => generations.last) ?? runs.at(-1);
  if (!run) return undefined;
  const { generations } = run;
  const shown = generations.at(choice.generation ?? Number.POSITIVE_INFINITY)[0] ?? generations.first;
  return { history, run, generation: shown?.generation ?? 0, isLatest: shown === generations.last, theme };
}

/** A resumed run may have found its best before its log began, so that only its result tells of it. */
export function bestOf({ run, generation, isLatest }: Scene): Logged<"result">["best"] | undefined {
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
