import type { Node } from "../program/forest.ts";
import { Random } from "../random.ts";
import type { Selector } from "../selection/selection.ts";
import {
  type Breeder,
  type BreedingContext,
  checkedPlace,
  NOBODY,
  type Offspring,
  OffspringBuffer,
} from "./breeding.ts";
import { joined, lowestIndices, type Population, subset } from "./population.ts";

const DUPLICATE_REDRAWS = 100;

/** Generational breeding in which anyone may mate with anyone: the elite stay, and offspring fill the rest. */
export function demeBreeder(context: BreedingContext): Breeder {
  const { seed, deme, size, breeding, cases, scoreEarly } = context;
  const { selection } = breeding;
  // The last crossover may give one child too many.
  const buffer = new OffspringBuffer(context, size + 1);

  function survivors(parents: Population, offspring: Population, generation: number): Population {
    if (!selection.survival) return offspring;
    const pool = joined(parents, offspring);
    const random = new Random({ seed, purpose: "survival", deme, generation });
    const rootParents = buffer.parents.slice(0, size);
    const places = selection.survival(
      { pool, size, rootParents, mates: buffer.mates.slice(0, size), random },
      { generation, cases },
    );
    if (places.length !== size) throw new RangeError(`the selection let ${places.length} survive in a deme of ${size}`);
    return subset(
      pool,
      places.map((place) => checkedPlace(place, 2 * size)),
    );
  }

  return {
    seed(): Offspring {
      const random = new Random({ seed, purpose: "seeding", deme });
      const drawn = new Set<Node>();
      const roots = new Int32Array(size);
      let early = true;
      for (let index = 0; index < size; index++) {
        let root = buffer.founder(random, index);
        for (let redraw = 0; redraw < DUPLICATE_REDRAWS && drawn.has(root); redraw++)
          root = buffer.founder(random, index);
        drawn.add(root);
        roots[index] = root;
        if (early) early = scoreEarly?.(root) ?? false;
      }
      return { roots, survivors: (founders) => founders };
    },

    breed(population, generation): Offspring {
      const random = new Random({ seed, purpose: "breeding", deme, generation });
      const select = selection(population, { generation, cases });
      const nextParent: Selector = (stream, partner) => checkedPlace(select(stream, partner), size);
      buffer.count = 0;
      for (const place of lowestIndices(population.fitness, selection.survival ? 0 : breeding.elite)) {
        buffer.admit(population.roots[place], place, NOBODY);
      }
      let early = true;
      while (buffer.count < size) {
        buffer.reproduce(random, population.roots, nextParent(random), nextParent);
        if (early && buffer.count <= size) early = scoreEarly?.(buffer.roots[buffer.count - 1]) ?? false;
      }
      const offspring = buffer.offspring((children, parents) => survivors(parents, children, generation), size);
      return Object.assign(offspring, { replaceAll: !selection.survival });
    },
  };
}
