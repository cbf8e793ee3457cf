import { z } from "zod";
import { numberBetween, oneOf, wholeNumber } from "../core/options.ts";
import { type Problem, problemSchema } from "../core/problem.ts";
import { type Measure, measureSchema } from "../metrics/measure.ts";
import { type BreedingOptions, breedingOptions, MAX_POPULATION } from "./breeding-options.ts";
import { MAX_GENERATIONS, type Model, modelSchema } from "./models.ts";
import { PRESET_NAMES, type PresetName } from "./presets.ts";

/** Everything that decides a run's result. Where it runs is not part of it. */
export interface Experiment<Name extends string = string> extends BreedingOptions {
  readonly problem: Problem;
  /** Supplies every setting that is left out. @default "folino" */
  readonly preset?: PresetName;
  readonly model?: Model;
  /** @default none */
  readonly measures?: readonly Measure<Name>[];
  /** @default drawn at random, and given in the `start` event and the result */
  readonly seed?: number;
  readonly population?: number;
  /** Generation 0 is the initial population, so a run evaluates one more than this. */
  readonly generations?: number;
  /** Whether to end at the first generation that holds a program of fitness 0. @default true */
  readonly earlyStop?: boolean;
  /** The base of the entropies' logarithm. */
  readonly logBase?: number;
}

export const seedSchema = wholeNumber(0, Number.MAX_SAFE_INTEGER);

export const experimentSchema = z.strictObject({
  problem: problemSchema,
  preset: oneOf(PRESET_NAMES).default("folino"),
  model: modelSchema.optional(),
  measures: z.array(measureSchema, { error: "must be a list of measures" }).default([]),
  seed: seedSchema.optional(),
  population: wholeNumber(1, MAX_POPULATION).optional(),
  generations: wholeNumber(0, MAX_GENERATIONS).optional(),
  earlyStop: z.boolean({ error: "must be true or false" }).default(true),
  logBase: numberBetween(1.001, 1000).optional(),
  ...breedingOptions.shape,
});

/** Gives an experiment its types, as the default export of a module that `skerry run` loads. */
export function defineExperiment<Name extends string = never>(experiment: Experiment<Name>): Experiment<Name> {
  return experiment;
}
