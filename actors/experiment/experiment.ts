import { z } from "zod";
import type { OptionsFor } from "../../core/parts/options.ts";
import { numberBetween, oneOf, wholeNumber } from "../../core/parts/options.ts";
import { problemSchema } from "../../core/problem.ts";
import { type Measure, measureSchema } from "../../metrics/measure.ts";
import { stopRuleSchema } from "../../metrics/observers/stop-rule.ts";
import { controllerSchema } from "../steering/controller.ts";
import { breedingFields, MAX_POPULATION } from "./breeding-options.ts";
import { MAX_GENERATIONS, type Model, modelSchema } from "./models.ts";
import { PRESET_NAMES } from "./presets.ts";

export const seedSchema = wholeNumber(0, Number.MAX_SAFE_INTEGER);

const fields = {
  problem: problemSchema,
  /** Supplies every setting that is left out. @default "auto" */
  preset: oneOf(PRESET_NAMES).default("auto"),
  model: modelSchema.optional(),
  measures: z.array(measureSchema, { error: "must be a list of measures" }).default([]),
  /** @default drawn at random, and given in the `start` event and the result */
  seed: seedSchema.optional(),
  population: wholeNumber(1, MAX_POPULATION).optional(),
  /** Generation 0 is the initial population, so a run evaluates one more than this. With a budget there is no default. */
  generations: wholeNumber(0, MAX_GENERATIONS).optional(),
  /** Ends the run with the generation that brings its evaluations to this many. */
  evaluations: wholeNumber(1, Number.MAX_SAFE_INTEGER).optional(),
  /** Ends the run with the generation in which this many seconds have passed. */
  seconds: numberBetween(0.001, 1e9).optional(),
  /** Whether the result's program is shrunk as far as its fitness allows. @default true under `auto` */
  shrink: z.boolean().optional(),
  /** Whether to end at the first generation in which a program reaches the problem's goal. @default true */
  earlyStop: z.boolean().default(true),
  /** The run ends at the first generation that meets any of these. */
  stop: z
    .array(z.union([controllerSchema, stopRuleSchema], { error: "must be a stop rule, such as stopOnStagnation()" }), {
      error: "must be a list of stop rules",
    })
    .readonly()
    .default([]),
  /** They see each generation, and send commands. */
  controllers: z.array(controllerSchema, { error: "must be a list of controllers" }).readonly().optional(),
  /** Whether the result lists the run's best programs by size. @default false */
  front: z.boolean().default(false),
  /** The base of the entropies' logarithm. */
  logBase: numberBetween(1.001, 1000).optional(),
};

export const experimentSchema = z.strictObject({ ...fields, ...breedingFields });

/** Everything that decides a run's result. Where it runs is not part of it. */
export interface Experiment<Name extends string = string>
  extends Omit<OptionsFor<typeof fields & typeof breedingFields>, "model" | "measures"> {
  readonly model?: Model;
  /** @default none */
  readonly measures?: readonly Measure<Name>[];
}

/** Gives an experiment its types, as the default export of a module that `skerry run` loads. */
export function defineExperiment<Name extends string = never>(experiment: Experiment<Name>): Experiment<Name> {
  return experiment;
}
