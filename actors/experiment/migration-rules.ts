import { z } from "zod";
import { shaped } from "../../core/parts/options.ts";
import { definePart } from "../../core/parts/part.ts";
import { type Measure, measureSchema } from "../../metrics/measure.ts";

/** Adaptive migration: a deme sends only in the epochs in which this holds of its own measures. */
export interface MigrationRule<Name extends string = string> {
  readonly measures: readonly Measure<Name>[];
  /** @param before The values at the previous epoch, or at generation 0 for the first. */
  holds(now: Readonly<Record<Name, number>>, before: Readonly<Record<Name, number>>): boolean;
}

export const migrationRuleSchema = shaped<MigrationRule>(
  { measures: z.array(measureSchema), holds: z.function() },
  "a rule, such as whenFalling({ measure: phenotypicEntropy() })",
);

/** Gives a rule its types: `holds` sees exactly the listed measures. */
export function defineMigrationRule<Name extends string>(rule: MigrationRule<Name>): MigrationRule<Name> {
  return rule;
}

/** Sends only when the measure is lower than at the previous epoch. */
export const whenFalling = definePart({
  role: "migration rule",
  name: "whenFalling",
  description: "Sends only when a measure has fallen since the previous epoch",
  schema: z.strictObject({ measure: measureSchema }),
  create: ({ measure }): MigrationRule => ({
    measures: [measure],
    holds: (now, before) => now[measure.name] < before[measure.name],
  }),
});

/** Sends only when the measure is below the threshold. */
export const whenBelow = definePart({
  role: "migration rule",
  name: "whenBelow",
  description: "Sends only when a measure is below a threshold",
  schema: z.strictObject({ measure: measureSchema, threshold: z.number() }),
  create: ({ measure, threshold }): MigrationRule => ({
    measures: [measure],
    holds: (now) => now[measure.name] < threshold,
  }),
});
