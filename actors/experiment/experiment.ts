import { z } from "zod";
import { numberBetween, oneOf, wholeNumber } from "../../core/parts/options.ts";
import { type Problem, problemSchema } from "../../core/problem.ts";
import { type Measure, measureSchema } from "../../metrics/measure.ts";
import { type StopRule, stopRuleSchema } from "../../metrics/observers/stop-rule.ts";
import { type Controller, controllerSchema } from "../steering/controller.ts";
import { breedingOptions, type GivenBreedingOptions, MAX_POPULATION } from "./breeding-options.ts";
import { MAX_GENERATIONS, type Model, modelSchema } from "./models.ts";
import { PRESET_NAMES, type PresetName } from "./presets.ts";

/** Everything that decides a run's result. Where it runs is not part of it. */
export interface Experiment<Name extends string = string> extends GivenBreedingOptions {
  readonly problem: Problem;
  /** Supplies every setting that is left out. @default "auto" */
  readonly preset?: PresetName;
  readonly model?: Model;
  /** @default none */
  readonly measures?: readonly Measure<Name>[];
  /** @default drawn at random, and given in the `start` event and the result */
  readonly seed?: number;
  readonly population?: number;
  /** Generation 0 is the initial population, so a run evaluates one more than this. With a budget there is no default. */
  readonly generations?: number;
  /** Ends the run with the generation that brings its evaluations to this many. */
  readonly evaluations?: number;
  /** Ends the run with the generation in which this many seconds have passed. */
  readonly seconds?: number;
  /** Whether the result's program is shrunk as far as its fitness allows. @default true under `auto` */
  readonly shrink?: boolean;
  /** Whether to end at the first generation in which a program reaches the problem's goal. @default true */
  readonly earlyStop?: boolean;
  /** The run ends at the first generation that meets any of these. */
  readonly stop?: readonly (Controller | StopRule)[];
  /** They see each generation, and send commands. */
  readonly controllers?: readonly Controller[];
  /** Whether the result lists the run's best programs by size. @default false */
  readonly front?: boolean;
  /** The base of the entropies' logarithm. */
  readonly logBase?: number;
}

export const seedSchema = wholeNumber(0, Number.MAX_SAFE_INTEGER);

export const experimentSchema = z.strictObject({
  problem: problemSchema,
  preset: oneOf(PRESET_NAMES).default("auto"),
  model: modelSchema.optional(),
  measures: z.array(measureSchema, { error: "must be a list of measures" }).default([]),
  seed: seedSchema.optional(),
  population: wholeNumber(1, MAX_POPULATION).optional(),
  generations: wholeNumber(0, MAX_GENERATIONS).optional(),
  evaluations: wholeNumber(1, Number.MAX_SAFE_INTEGER).optional(),
  seconds: numberBetween(0.001, 1e9).optional(),
  shrink: z.boolean({ error: "must be true or false" }).optional(),
  earlyStop: z.boolean({ error: "must be true or false" }).default(true),
  stop: z
    .array(z.union([controllerSchema, stopRuleSchema], { error: "must be a stop rule, such as stopOnStagnation()" }), {
      error: "must be a list of stop rules",
    })
    .default([]),
  controllers: z.array(controllerSchema, { error: "must be a list of controllers" }).optional(),
  front: z.boolean({ error: "must be true or false" }).default(false),
  logBase: numberBetween(1.001, 1000).optional(),
  ...breedingOptions.shape,
});

/** Gives an experiment its types, as the default export of a module that `skerry run` loads. */
export function defineExperiment<Name extends string = never>(experiment: Experiment<Name>): Experiment<Name> {
  return experiment;
}
