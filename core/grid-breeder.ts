import { type Breeder, type Breeding, type Brood, Nursery, parentSource } from "./breeding.ts";
import { type Forest, NO_NODE, type Node } from "./forest.ts";
import { type Population, vacantPopulation } from "./population.ts";
import { Random } from "./random.ts";
import type { Replacement } from "./replacement.ts";
import type { Block } from "./torus.ts";

export interface GridBlock {
  readonly seed: number;
  readonly deme: number;
  readonly block: Block;
  readonly breeding: Breeding;
  readonly replacement: Replacement;
}

/**
 * Folino et al.'s CAGE: every cell breeds with a neighbour at once, and its fitter child may take its place.
 * A population here has a place for each of the block's `cells`; the caller fills in the border.
 */
export function gridBreeder(forest: Forest, { seed, deme, block, breeding, replacement }: GridBlock): Breeder {
  const { size, cells, degree, neighbors } = block;
  const nursery = new Nursery(forest, breeding, 2 * size);
  /** The children of the cell at place p are at firstChild[p] up to firstChild[p + 1]. */
  const firstChild = new Int32Array(size + 1);
  const neighborhood = vacantPopulation(forest, degree);

  function brood(survivors: Brood["survivors"]): Brood {
    return { roots: nursery.roots.subarray(0, nursery.count), parents: nursery.parents, survivors };
  }

  function mateFor(place: number, { roots, fitness }: Population, random: Random): Node {
    for (let index = 0; index < degree; index++) {
      const neighbor = neighbors[place * degree + index];
      neighborhood.roots[index] = roots[neighbor];
      neighborhood.fitness[index] = fitness[neighbor];
    }
    return parentSource(breeding.selection, neighborhood)(random);
  }

  /** Elitism without global state: the best of the grid always comes before all its neighbours. */
  function leadsNeighbors(place: number, fitness: Float64Array): boolean {
    for (let index = 0; index < degree; index++) {
      const neighbor = neighbors[place * degree + index];
      if (fitness[neighbor] < fitness[place]) return false;
      if (fitness[neighbor] === fitness[place] && cells[neighbor] < cells[place]) return false;
    }
    return true;
  }

  function contest(population: Population, childFitness: Float64Array, generation: number): Population {
    const random = new Random({ seed, purpose: "replacement", deme, generation });
    const replaces = replacement(generation);
    const next = vacantPopulation(forest, cells.length);
    for (let place = 0; place < size; place++) {
      const [first, last] = [firstChild[place], firstChild[place + 1] - 1];
      const child = childFitness[last] < childFitness[first] ? last : first;
      const [candidate, incumbent] = [childFitness[child], population.fitness[place]];
      const shielded = breeding.elite > 0 && candidate > incumbent && leadsNeighbors(place, population.fitness);
      const replaced = !shielded && replaces(candidate, incumbent, random.forCell(cells[place]));
      next.roots[place] = replaced ? nursery.roots[child] : population.roots[place];
      next.fitness[place] = replaced ? candidate : incumbent;
    }
    return next;
  }

  return {
    seed() {
      const random = new Random({ seed, purpose: "seeding", deme });
      nursery.count = 0;
      for (let place = 0; place < size; place++) nursery.admit(nursery.founder(random.forCell(cells[place])), NO_NODE);
      return brood((fitness) => {
        const founders = vacantPopulation(forest, cells.length);
        founders.roots.set(nursery.roots.subarray(0, size));
        founders.fitness.set(fitness);
        return founders;
      });
    },

    breed(population, generation) {
      const random = new Random({ seed, purpose: "breeding", deme, generation });
      let place = 0;
      const findMate = (): Node => mateFor(place, population, random);
      for (nursery.count = 0; place < size; place++) {
        nursery.reproduce(random.forCell(cells[place]), population.roots[place], findMate);
        firstChild[place + 1] = nursery.count;
      }
      return brood((childFitness) => contest(population, childFitness, generation));
    },
  };
}
