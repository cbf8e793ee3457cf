import type { Breeder, BreedingContext, Offspring } from "../../core/population/breeding.ts";
import { demeBreeder } from "../../core/population/deme-breeder.ts";
import { gridBreeder } from "../../core/population/grid-breeder.ts";
import { copyOf, type Population } from "../../core/population/population.ts";
import type { Block } from "../../core/population/torus.ts";
import { admissible } from "../../core/program/limits.ts";
import type { DemePlan } from "../experiment/demes.ts";
import { withoutStaleNodes } from "./stale-nodes.ts";

export function breederFor({ grid, custom }: DemePlan, given: BreedingContext, block?: Block): Breeder {
  const context = { ...given, breeding: withoutStaleNodes(given.breeding) };
  if (grid && block) return gridBreeder(context, block, grid.replacement);
  return custom ? checked(custom.breeder(context), context) : demeBreeder(context);
}

/** The engine keeps earlier generations and renumbers them, so it shares no array with a model's own breeder. */
function checked(breeder: Breeder, { forest, breeding }: BreedingContext): Breeder {
  const { save, restore, admit } = breeder;

  function kept(population: Population): Population {
    if (population.roots.length > 0 && population.roots.length === population.fitness.length) return copyOf(population);
    throw new RangeError("the breeder must keep at least one individual, and a fitness for each");
  }

  function vetted(offspring: Offspring): Offspring {
    if (!offspring.roots.every((root) => admissible(forest, forest.checked(root), breeding))) {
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
