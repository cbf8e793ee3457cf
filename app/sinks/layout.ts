import type { SettingsSummary } from "../../actors/events.ts";

export function demeCount({ model }: SettingsSummary): number {
  return model.kind === "islands" ? Number(model.count ?? 1) : 1;
}

/** Demes that are all alike are described among the run's own settings, and others one by one. */
export function hasGrid(settings: SettingsSummary): boolean {
  return [settings, ...(Array.isArray(settings.demes) ? settings.demes : [])].some((deme) => deme?.grid);
}
