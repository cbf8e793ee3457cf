import { type Breeder, type Breeding, type Brood, Nursery, parentSource } from "./breeding.ts";
import { type Forest, NO_NODE, type Node } from "./forest.ts";
import { lowestIndices } from "./population.ts";
import { Random } from "./random.ts";

const DUPLICATE_REDRAWS = 100;

export interface Deme {
  readonly seed: number;
  readonly deme: number;
  readonly size: number;
  readonly breeding: Breeding;
}

/** Generational breeding in which anyone may mate with anyone: the elite stay, and offspring fill the rest. */
export function demeBreeder(forest: Forest, { seed, deme, size, breeding }: Deme): Breeder {
  // The last crossover may give one child too many.
  const nursery = new Nursery(forest, breeding, size + 1);
  const brood = (): Brood => {
    const roots = nursery.roots.slice(0, size);
    return { roots, parents: nursery.parents, survivors: (fitness) => ({ forest, roots, fitness }) };
  };

  return {
    seed() {
      const random = new Random({ seed, purpose: "seeding", deme });
      const drawn = new Set<Node>();
      for (nursery.count = 0; nursery.count < size; ) {
        let root = nursery.founder(random);
        for (let redraw = 0; redraw < DUPLICATE_REDRAWS && drawn.has(root); redraw++) root = nursery.founder(random);
        drawn.add(root);
        nursery.admit(root, NO_NODE);
      }
      return brood();
    },

    breed(population, generation) {
      const random = new Random({ seed, purpose: "breeding", deme, generation });
      const nextParent = parentSource(breeding.selection, population);
      nursery.count = 0;
      for (const place of lowestIndices(population.fitness, breeding.elite)) {
        nursery.admit(population.roots[place], population.roots[place]);
      }
      while (nursery.count < size) nursery.reproduce(random, nextParent(random), nextParent);
      return brood();
    },
  };
}
