import type { SettingsSummary } from "../../../../actors/events.ts";
import { entryOf } from "../../../../core/collections.ts";
import { clipped } from "../../../../core/numbers.ts";
import type { History } from "../../../../sinks/log/history.ts";
import type { RunHistory } from "../../../../sinks/log/run-history.ts";

const MOST_DIFFERENCES = 3;
const LONGEST_DIFFERENCE = 40;
const flattened = new WeakMap<SettingsSummary, Map<string, string>>();

/** Each setting as text, by a path such as `model.migration.every`. */
export function settingsOf({ start: { settings } }: RunHistory): Map<string, string> {
  const { meanings, measures, ...rest } = settings;
  return entryOf(flattened, settings, () => new Map(Object.entries(rest).flatMap((entry) => leaves(...entry))));
}

export function leaves(path: string, value: unknown, depth = 0): [string, string][] {
  if (typeof value !== "object" || value === null || depth > 8) return [[path, String(value)]];
  if (Array.isArray(value) && value.every((item) => typeof item !== "object")) return [[path, value.join(", ")]];
  return Object.entries(value).flatMap(([key, inner]) =>
    leaves(key === "kind" ? path : `${path}.${key}`, inner, depth + 1),
  );
}

/** Runs can share a fitness axis only if this is equal. */
export function problemOf({ start: { settings } }: RunHistory): string {
  return JSON.stringify([settings.problem, settings.maximize]);
}

/** Runs count from 1, as in the terminal, within the file or process that they come from. */
export function runName({ start: { run, origin } }: RunHistory): string {
  return origin ? `${origin.name}, run ${origin.run + 1}` : `run ${run + 1}`;
}

export function runLabel(run: RunHistory, setups: ReadonlyMap<RunHistory, string>): string {
  return `${runName(run)}: ${setups.get(run)}, seed ${run.start.seed}`;
}

/** Each run's problem and model, and the first settings in which runs of that problem and model differ. */
export function setupsOf({ runs }: History): Map<RunHistory, string> {
  const groups = new Map<string, RunHistory[]>();
  for (const run of runs.values()) {
    const { problem, model } = run.start.settings;
    entryOf(groups, `${problem.name}, ${model.kind}`, () => []).push(run);
  }
  const setups = new Map<RunHistory, string>();
  for (const [kind, group] of groups) {
    const all = group.map(settingsOf);
    const paths = [...new Set(all.flatMap((settings) => [...settings.keys()]))];
    const differing = paths.filter((path) => all.some((settings) => settings.get(path) !== all[0].get(path)));
    for (const [index, run] of group.entries()) {
      const own = differing.filter((path) => all[index].has(path)).slice(0, MOST_DIFFERENCES);
      const parts = own.map((path) => `${path.replace(/^model\./, "")} ${all[index].get(path)}`);
      setups.set(run, [kind, ...parts.map((part) => clipped(part, LONGEST_DIFFERENCE))].join(", "));
    }
  }
  return setups;
}

/** Whether it is the search of `fit`, whose best program is not yet the answer. */
export function isFit(run: RunHistory): boolean {
  return run.start.settings.problem.kind === "formulaSearch" || run.latest("fit") !== undefined;
}
