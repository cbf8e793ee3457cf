// The settings in force, worked out from the plan and from what commands have changed.

import type { z } from "zod";
import { entryOf } from "../../core/collections.ts";
import type { Breeding } from "../../core/population/breeding.ts";
import type { Islands, Migration } from "../experiment/models.ts";
import { type MigrationPlan, migrationOf, type Plan } from "../experiment/plan.ts";
import type { Steered, steeredSchema } from "../protocol.ts";

/** What commands have changed in a whole run. */
export type SteeredRun = z.output<typeof steeredSchema>;
export type MigrationChange = Partial<Migration & Pick<Islands, "topology">>;

export function breedingIn(plan: Plan, deme: number, changed: unknown): Breeding {
  const { breeding } = plan.demes[deme];
  return changed ? { ...breeding, ...plan.codec.decode<Partial<Breeding>>(changed) } : breeding;
}

/** The demes of a thread share each change's routes, which cost as much to work out as there are demes. */
const known = new WeakMap<Plan, Map<string, MigrationPlan>>();
const MOST_KNOWN = 64;

export function changedMigration(plan: Plan, model: Islands, options: unknown): MigrationPlan {
  const plans = entryOf(known, plan, () => new Map());
  if (plans.size > MOST_KNOWN) plans.clear();
  return entryOf(plans, JSON.stringify(options), () => {
    const { topology = model.topology, ...changes } = plan.codec.decode<MigrationChange>(options);
    return migrationOf({ topology, migration: { ...model.migration, ...changes } }, plan.demes.length, plan.seed);
  });
}

/** How migrants leave, and are taken in, in a generation. */
export function migrationIn(plan: Plan, changes: Steered["migrations"], generation: number): MigrationPlan | undefined {
  const change = changes.findLast(({ from }) => from <= generation);
  return change && plan.model.kind === "islands" ? changedMigration(plan, plan.model, change.options) : plan.migration;
}
