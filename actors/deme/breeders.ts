import { isData } from "../../core/parts/plain-data.ts";
import type { Breeder, Breeding, BreedingContext, Offspring } from "../../core/population/breeding.ts";
import { demeBreeder } from "../../core/population/deme-breeder.ts";
import { gridBreeder } from "../../core/population/grid-breeder.ts";
import { copyOf, type Population } from "../../core/population/population.ts";
import type { Block } from "../../core/population/torus.ts";
import type { Forest } from "../../core/program/forest.ts";
import { admissible, HARD_LIMITS, type Limits } from "../../core/program/limits.ts";
import type { DemePlan } from "../experiment/demes.ts";
import { withoutStaleNodes } from "./stale-nodes.ts";

/** Makes a deme's breeder, again whenever a command changes its settings or restarts it. */
export function breederFactory(
  { grid, custom, breeding: planned }: DemePlan,
  given: Omit<BreedingContext, "breeding">,
  block?: Block,
): (breeding: Breeding, seed?: number) => Breeder {
  // A user's operator may keep data by node for as long as its forest lasts, so it is set up only once for some limits.
  const ready = new Map<unknown, Map<string, unknown>>();
  function once<Made>(operator: (forest: Forest, limits: Limits) => Made, guarded: typeof operator): typeof operator {
    if (isData(operator)) return operator;
    const byLimits = ready.get(operator) ?? new Map<string, unknown>();
    ready.set(operator, byLimits);
    return (forest, limits) => {
      const which = `${limits.maxDepth} ${limits.maxSize}`;
      if (!byLimits.has(which)) byLimits.set(which, guarded(forest, limits));
      return byLimits.get(which) as Made;
    };
  }

  return (chosen, seed = given.seed) => {
    const guarded = withoutStaleNodes(chosen);
    const breeding = {
      ...chosen,
      crossover: once(chosen.crossover, guarded.crossover),
      mutation: once(chosen.mutation, guarded.mutation),
    };
    const context = { ...given, seed, breeding };
    if (grid && block) return gridBreeder(context, block, grid.replacement);
    if (!custom) return demeBreeder(context);
    // What it remembers may be from before a command changed the limits.
    return checked(
      custom.breeder({ ...context, breeding: guarded, scoreEarly: undefined }),
      given.forest,
      chosen === planned ? planned : HARD_LIMITS,
    );
  };
}

/** The engine keeps earlier generations and renumbers them, so it shares no array with a model's own breeder. */
function checked(breeder: Breeder, forest: Forest, limits: Limits): Breeder {
  const { save, restore, admit } = breeder;

  function kept(population: Population): Population {
    if (population.roots.length > 0 && population.roots.length === population.fitness.length) return copyOf(population);
    throw new RangeError("the breeder must keep at least one individual, and a fitness for each");
  }

  function vetted(offspring: Offspring): Offspring {
    if (!offspring.roots.every((root) => admissible(forest, forest.checked(root), limits))) {
      throw new RangeError("the breeder made a program that is past the limits, or ill typed");
    }
    return { ...offspring, survivors: (evaluated, parents) => kept(offspring.survivors(evaluated, copyOf(parents))) };
  }

  return {
    seed: () => vetted(breeder.seed()),
    breed: (population, generation) => vetted(breeder.breed(copyOf(population), generation)),
    save:
      save &&
      (() => {
        const { data, individuals } = save.call(breeder);
        return { data: structuredClone(data), individuals: individuals && copyOf(individuals) };
      }),
    restore:
      restore &&
      (({ data, individuals }) =>
        restore.call(breeder, { data: structuredClone(data), individuals: individuals && copyOf(individuals) })),
    admit: admit && ((population, migrants) => kept(admit.call(breeder, population, migrants))),
  };
}
