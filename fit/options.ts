import { z } from "zod";
import { seedSchema } from "../actors/experiment/experiment.ts";
import { MAX_GENERATIONS } from "../actors/experiment/models.ts";
import { drawSeed } from "../actors/experiment/plan.ts";
import type { Run } from "../actors/run.ts";
import { OptionError } from "../core/input-error.ts";
import type { OptionsFor } from "../core/parts/options.ts";
import { callable, folderPath, numberBetween, oneOf, parseOptions, wholeNumber } from "../core/parts/options.ts";
import type { Measure } from "../metrics/measure.ts";
import { placementFields, seedOfCheckpoint } from "../platform/evolve.ts";
import { COMMON_FUNCTIONS, type FunctionChoice, ownAmong } from "../problems/regression/functions/index.ts";
import type { GivenColumn } from "../problems/regression/regression.ts";
import { MAX_FORMULA_SIZE } from "./search/primitives.ts";
import { HELD_OUT_SHARE } from "./search/split.ts";
import { LOSS_NAMES } from "./tuning/loss.ts";

export const DEFAULT_GENERATIONS = 300;
export const DEFAULT_FUNCTIONS: readonly FunctionChoice[] = [...COMMON_FUNCTIONS, "pow", "tanh", "asin", "atan"];

/** Columns of finite numbers, as `trainingData` gives them. */
export interface FitData {
  readonly inputs: readonly GivenColumn[];
  readonly target: GivenColumn;
  /** How much each row counts, as 1/σ² would say. None is negative. @default all the same */
  readonly weights?: GivenColumn["values"];
}

const fields = {
  ...placementFields,
  /** Fixes the held-out rows and the search. @default drawn at random, and given in the result */
  seed: seedSchema.default(drawSeed),
  /** @default 300, unless `seconds` is given */
  generations: wholeNumber(0, MAX_GENERATIONS).optional(),
  /** Searches for this long. The result's `seed` and `generations` then repeat it exactly. */
  seconds: numberBetween(0.001, 1_000_000).optional(),
  /** The most nodes in a formula, its weights and intercept included. @default 50 */
  maxSize: wholeNumber(1, MAX_FORMULA_SIZE).default(50),
  /** `"auto"` is logistic for a target of 0 and 1, else squared or relative, without outliers. @default "auto" */
  loss: oneOf(["auto", ...LOSS_NAMES]).default("auto"),
  /** The share of the rows that the search never sees. @default 0.2 */
  holdOut: numberBetween(0, 0.9).default(HELD_OUT_SHARE),
  /** Formulas to start from, written as `fit` prints them. */
  start: z
    .array(z.string({ error: "must be a formula, as text" }), { error: "must be a list of formulas" })
    .readonly()
    .default([]),
  /** Allows only formulas whose units agree. `true` reads them from names such as `v [m/s]`. @default false */
  units: z
    .union([z.boolean(), z.record(z.string(), z.string()).readonly()], {
      error: "must be true, or a unit for each column's name",
    })
    .default(false),
  /** A folder for the search's checkpoint. If it holds one, the search goes on from there. */
  checkpoint: folderPath.optional(),
  /** Gets the search's run before its first event. Its fitness is the loss as a share of a constant's. */
  onStart: callable<(run: Run) => void>("(run) => run.generations$.subscribe(console.log)").optional(),
  // The rest are checked where they are used.
  /** `+` and `*` are always there. @default + - * / square sqrt exp log sin cos pow tanh asin atan */
  functions: z.custom<readonly FunctionChoice[]>().default(DEFAULT_FUNCTIONS),
  /** Other rows, with the same columns. They are scored, and decide nothing. */
  test: z.custom<FitData>().optional(),
  /** Measured in each generation, for whoever watches the run. @default none */
  measures: z.custom<readonly Measure[]>().optional(),
};

export type FitOptions = OptionsFor<typeof fields & typeof placementFields>;
export type CheckedFitOptions = z.output<z.ZodObject<typeof fields>>;

/** With the defaults filled in, and the seed drawn. */
export function checkedFitOptions(given: FitOptions): CheckedFitOptions {
  const options = parseOptions("fit", z.strictObject(fields), given);
  if (options.seconds !== undefined && options.generations !== undefined)
    throw new OptionError("fit", "seconds", "cannot go with a number of generations: give one or the other");
  const { nats, threads = 1, functions } = options;
  const complaint = "holds one of your own, which runs only in this process: leave out threads and nats";
  if ((nats !== undefined || threads > 1) && Array.isArray(functions) && ownAmong(functions).length > 0)
    throw new OptionError("fit", "functions", complaint);
  return options;
}

/** The same, but a search that goes on from a checkpoint keeps its seed unless one is given. */
export async function seededFitOptions(given: FitOptions): Promise<CheckedFitOptions> {
  const options = checkedFitOptions(given);
  if (given.seed !== undefined || options.checkpoint === undefined) return options;
  return { ...options, seed: (await seedOfCheckpoint(options.checkpoint)) ?? options.seed };
}
