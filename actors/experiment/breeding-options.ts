import { z } from "zod";
import { OptionError } from "../../core/input-error.ts";
import { callable, probability, wholeNumber } from "../../core/parts/options.ts";
import type { Breeding } from "../../core/population/breeding.ts";
import { HARD_LIMITS } from "../../core/program/limits.ts";
import { Program } from "../../core/program/program.ts";
import type { Selection } from "../../core/selection/selection.ts";
import type { Crossover, Mutation } from "../../core/variation/variation.ts";

export const MAX_POPULATION = 2_000_000;

const depth = wholeNumber(1, HARD_LIMITS.maxDepth);

const programList = z
  .array(z.union([z.string(), z.custom<Program>((value) => value instanceof Program)]).transform(String), {
    error: "must be a list of programs",
  })
  .readonly();

/** What an experiment, or one of its islands, may say about breeding. The preset fills in the rest. */
export const breedingFields = {
  /** The depths of generation 0, as [min, max]. */
  initialDepth: z
    .tuple([depth, depth], { error: "must be a pair of depths, such as [2, 6]" })
    .readonly()
    .refine(([min, max]) => min <= max, { error: "must give the smaller depth first" })
    .optional(),
  /** Programs, or their text, that take the first places of each deme in generation 0. */
  initialPrograms: programList.optional(),
  maxDepth: depth.optional(),
  /** The most nodes in a program. */
  maxSize: wholeNumber(1, HARD_LIMITS.maxSize).optional(),
  /** Picks parents in a deme, and a cell's mate among its neighbours on a grid. */
  selection: callable<Selection>("tournament({ size: 7 })").optional(),
  crossover: callable<Crossover>("subtreeCrossover()").optional(),
  mutation: callable<Mutation>("subtreeMutation()").optional(),
  crossoverRate: probability.optional(),
  mutationRate: probability.optional(),
  /** How many of a deme's best pass on unchanged. On a grid, any number above 0 protects each local best. */
  elite: wholeNumber(0, MAX_POPULATION).optional(),
};

export type BreedingOptions = z.output<z.ZodObject<typeof breedingFields>>;

/** For a setting of an experiment that is valid alone, but not beside the others. */
export function refuse(option: string, complaint: string): never {
  throw new OptionError("evolve", option, complaint);
}

/** Lays options over inherited ones. An inherited value gives way to a chosen one that it conflicts with. */
export function inheritBreeding(inherited: Breeding, chosen: BreedingOptions): Breeding {
  const maxDepth = chosen.maxDepth ?? Math.max(inherited.maxDepth, chosen.initialDepth?.[1] ?? 0);
  const [shallowest, deepest] = inherited.initialDepth;
  const initialDepth = chosen.initialDepth ?? [Math.min(shallowest, maxDepth), Math.min(deepest, maxDepth)];
  if (initialDepth[1] > maxDepth)
    refuse("initialDepth", `reaches ${initialDepth[1]}, past the depth limit of ${maxDepth}`);
  const crossoverRate = chosen.crossoverRate ?? Math.min(inherited.crossoverRate, 1 - (chosen.mutationRate ?? 0));
  const mutationRate = chosen.mutationRate ?? Math.min(inherited.mutationRate, 1 - crossoverRate);
  if (crossoverRate + mutationRate > 1 + Number.EPSILON)
    refuse("mutationRate", `of ${mutationRate} and the crossover rate of ${crossoverRate} add up to more than 1`);
  return {
    initialDepth,
    initialPrograms: chosen.initialPrograms ?? inherited.initialPrograms,
    maxDepth,
    maxSize: chosen.maxSize ?? inherited.maxSize,
    selection: chosen.selection ?? inherited.selection,
    crossover: chosen.crossover ?? inherited.crossover,
    mutation: chosen.mutation ?? inherited.mutation,
    crossoverRate,
    mutationRate,
    elite: chosen.elite ?? inherited.elite,
  };
}
