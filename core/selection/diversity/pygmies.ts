import { z } from "zod";
import { numberBetween } from "../../parts/options.ts";
import { definePart } from "../../parts/part.ts";
import type { Population } from "../../population/population.ts";
import { allPlaces, byProgram, eligiblePlaces } from "../groups.ts";
import { fitterThenSmaller } from "../scored.ts";
import type { Selection } from "../selection.ts";

/** How many are considered for each place on the list of pygmies. */
const RUNNERS_UP = 3;

interface Lists {
  readonly civilServants: readonly number[];
  readonly pygmies: readonly number[];
}

/**
 * Each program is listed once, and the later wins a tie. Pygmies come from those next in fitness: the smallest of all
 * are lone terminals, and no child of one is larger than its other parent.
 */
function listsOf(population: Population, length: number): Lists {
  const { forest, roots } = population;
  const ranked = byProgram(population, eligiblePlaces(population).reverse())
    .map(([first]) => first)
    .sort(fitterThenSmaller(population));
  const runnersUp = ranked.slice(length, RUNNERS_UP * length + length);
  return {
    civilServants: ranked.slice(0, length),
    pygmies: runnersUp.sort((a, b) => forest.size(roots[a]) - forest.size(roots[b])).slice(0, length),
  };
}

/**
 * After Ryan: two elite lists, each a `share` of the deme (default 0.1), of the fittest and of the smallest.
 * A crossover takes one parent from each. Both lists survive, and offspring fill the rest of the deme.
 */
export const pygmies = definePart({
  role: "selection",
  name: "pygmies",
  description: "The fittest mate with the smallest",
  schema: z.strictObject({ share: numberBetween(0, 0.5).default(0.1) }),
  create: ({ share }): Selection => {
    const lengthIn = (size: number): number => Math.max(1, Math.floor(share * size));
    const selection: Selection = (candidates) => {
      const { civilServants, pygmies } = listsOf(candidates, lengthIn(candidates.roots.length));
      const mates = pygmies.length > 0 ? pygmies : civilServants;
      return (random, partner) => random.pick(partner === undefined ? civilServants : mates);
    };
    const survival: Selection["survival"] = ({ pool, size }) => {
      const { civilServants, pygmies } = listsOf(pool, lengthIn(size));
      return [...new Set([...civilServants, ...pygmies, ...allPlaces(pool).slice(size)])].slice(0, size);
    };
    return Object.assign(selection, { survival });
  },
});
