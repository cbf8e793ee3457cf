import type { SettingsSummary } from "../../actors/events.ts";
import { cellCount } from "../../core/archive/descriptors.ts";
import { count } from "../../core/numbers.ts";

export function demeCount({ model }: SettingsSummary): number {
  return model.kind === "islands" ? Number(model.count ?? 1) : 1;
}

/** Demes that are all alike are described among the run's own settings, and others one by one. */
export function hasGrid(settings: SettingsSummary): boolean {
  return [settings, ...(Array.isArray(settings.demes) ? settings.demes : [])].some((deme) => deme?.grid);
}

export function describePopulation(settings: SettingsSummary): string {
  const grid = settings.grid as { width: number; height: number } | undefined;
  const shape = grid ? `a ${grid.width} × ${grid.height} grid` : "one deme";
  const where = settings.model.kind === "islands" ? `on ${count(demeCount(settings), "island")}` : `in ${shape}`;
  return `${count(settings.population, "individual")} ${where}`;
}

/** How much there is to look at in one generation: the individuals, or an archive's cells if they are more. */
export function picturedCells({ population, descriptors = {} }: SettingsSummary): number {
  return Math.max(population, cellCount(descriptors));
}
