import { InputError } from "../../core/input-error.ts";
import { BASIC_SERIES, withinDemes } from "../saved/run-record.ts";
import type { Design, Group, Setup } from "./design.ts";
import { flatten, type Scalar } from "./flatten.ts";

/** The columns of runs.csv that say which run a row is, and how it ended. */
export const RUN_COLUMNS = ["run", "seed", "generation", "success", "generationsToTarget", "evaluationsToTarget"];
/** The nodes in a run's best program. */
export const SIZE_COLUMN = "bestOfRun.size";

/** The series that any of these groups records. */
export function seriesOf(groups: readonly Group[]): string[] {
  const ofIslands = groups.filter(({ setups }) => setups.some(({ settings }) => Number(settings.model.count) > 1));
  const measures = groups.flatMap((group) => group.measures);
  return [...new Set([...BASIC_SERIES, ...measures, ...ofIslands.flatMap((group) => group.measures.map(withinDemes))])];
}

/** A budget of `evaluations` must not share a column with the evaluations that were spent. */
function columnOf(setting: string): string {
  return BASIC_SERIES.includes(setting) ? `settings.${setting}` : setting;
}

export function factorColumnsOf({ factors }: Design): string[] {
  return factors.map(columnOf);
}

/** The settings by their paths, less the measures, which have columns of their own. */
export function plainSettingsOf({ settings: { measures, meanings, ...settings } }: Setup): [string, Scalar][] {
  return flatten(settings);
}

/** A run's settings by column. A factor's own column holds its label, so a value that differs goes beside it. */
export function settingCellsOf({ factors }: Design, { labels }: Group, setup: Setup): Map<string, Scalar> {
  const shown = plainSettingsOf(setup).filter(([name, value]) => labels[name] !== value);
  return new Map(shown.map(([name, value]) => [factors.includes(name) ? `${name}.value` : columnOf(name), value]));
}

export function settingColumnsOf(design: Design): string[] {
  const cells = design.groups.flatMap((group) => group.setups.map((setup) => settingCellsOf(design, group, setup)));
  return [...new Set(cells.flatMap((own) => [...own.keys()]))];
}

/** A measure of the user's that is called `best` would be mixed up with the study's own figure. */
export function refuseTakenNames(design: Design): void {
  const measures = design.groups.flatMap((group) => group.measures);
  const own = [...RUN_COLUMNS, SIZE_COLUMN, ...BASIC_SERIES, "error", ...design.factors, ...settingColumnsOf(design)];
  const taken = new Set([...own, ...measures.map(withinDemes)]);
  const clash = measures.find((name) => taken.has(name));
  if (clash) throw new InputError(`a study has a column "${clash}" of its own; give the measure another name`);
}
