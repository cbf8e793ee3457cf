import { z } from "zod";
import { type Experiment, seedSchema } from "../../actors/experiment/experiment.ts";
import type { OptionsFor } from "../../core/parts/options.ts";
import { callable, wholeNumber } from "../../core/parts/options.ts";

export const MAX_RUNS = 1_000_000;

/** Part of an experiment. The study gives each run its seed. */
export type Settings = Partial<Omit<Experiment, "seed">>;

/** A list of values, or the values by their labels. */
export type Levels<Value = unknown> = readonly Value[] | Readonly<Record<string, Value>>;

/** By setting, such as `model`, or by the path to one inside it, such as `"model.migration.rate"`. */
export type Factors = { readonly [Name in keyof Settings]?: Levels<Settings[Name]> } & {
  readonly [path: `${string}.${string}`]: Levels;
};

export interface Variant extends Settings {
  /** Makes the runs step through these settings on one seed, where they would step through seeds. */
  readonly steps?: readonly Settings[];
}

/** All of a study but its review. */
export interface StudyDefinition extends OptionsFor<typeof fields> {
  /** What all runs share. `measures` defaults to those of the two papers. */
  readonly settings?: Settings;
  /** Every combination of these is a group of runs. */
  readonly vary?: Factors;
  /** Settings that change together, by label. They are crossed with `vary`, as the factor `variant`. */
  readonly variants?: Readonly<Record<string, Variant>>;
}

const settings = z.looseObject(
  { seed: z.undefined({ error: "must be left to the study's own `seed`" }).optional() },
  { error: "must be an object of settings" },
);

const levels = z
  .union([z.array(z.unknown()), z.record(z.string(), z.unknown())], {
    error: "must be a list of values, or the values by their labels",
  })
  .refine((values) => Object.keys(values).length > 0, { error: "must have at least one value" });

const fields = {
  title: z.string().default("Study"),
  description: z.string().optional(),
  /** In each group. @default 30 */
  runs: wholeNumber(1, MAX_RUNS).default(30),
  /** A group's runs have the seeds `seed`, `seed` + 1, … @default 1 */
  seed: seedSchema.default(1),
  /** The fitness that counts as success, or one for each problem's label. @default the problem's goal */
  target: z
    .union([z.number(), z.record(z.string(), z.number())], { error: "must be a fitness, or one for each problem" })
    .optional(),
};

export const studySchema = z.strictObject({
  ...fields,
  settings: settings.optional(),
  vary: settings.catchall(levels).optional(),
  variants: z
    .record(z.string(), settings.extend({ steps: z.array(settings).min(1).optional() }))
    .refine((variants) => Object.keys(variants).length > 0, { error: "must have at least one variant" })
    .optional(),
  review: callable("(findings) => ({ claims })").optional(),
});
