import { Random } from "../random.ts";
import type { Selector } from "../selection/selection.ts";
import { type Breeder, type BreedingContext, checkedPlace, type Offspring, OffspringBuffer } from "./breeding.ts";
import { copyIndividual, joined, type Population, vacantPopulation } from "./population.ts";
import type { Replacement } from "./replacement.ts";
import { type Block, edgeFirst } from "./torus.ts";

/**
 * Folino et al.'s CAGE: every cell breeds with a neighbour at once, and its fitter child may take its place.
 * A population here has a place for each of the block's `cells`; the caller fills in the border.
 */
export function gridBreeder(breedingContext: BreedingContext, block: Block, replacement: Replacement): Breeder {
  const { seed, deme, breeding, cases } = breedingContext;
  const { size, cells, degree, neighbors } = block;
  const buffer = new OffspringBuffer(breedingContext, 2 * size);
  /** Each cell has its own random stream, so the order of their turns changes nothing. */
  const { places, edge } = edgeFirst(block);
  /** The children of turn t are at firstChild[t] up to firstChild[t + 1]. */
  const firstChild = new Int32Array(size + 1);
  let turnsTaken = 0;

  /** Elitism without global state: the best of the grid always comes before all its neighbours. */
  function leadsNeighbors(place: number, fitness: Float64Array): boolean {
    for (let index = 0; index < degree; index++) {
      const neighbor = neighbors[place * degree + index];
      if (fitness[neighbor] < fitness[place]) return false;
      if (fitness[neighbor] === fitness[place] && cells[neighbor] < cells[place]) return false;
    }
    return true;
  }

  function contest(population: Population, children: Population, generation: number, turns: number): Population {
    const random = new Random({ seed, purpose: "replacement", deme, generation });
    const replaces = replacement(generation);
    const next = vacantPopulation(population, cells.length);
    const childFitness = children.fitness;
    for (let turn = 0; turn < turns; turn++) {
      const place = places[turn];
      const first = firstChild[turn];
      const last = firstChild[turn + 1] - 1;
      const child = childFitness[last] < childFitness[first] ? last : first;
      const candidate = childFitness[child];
      const incumbent = population.fitness[place];
      const shielded = breeding.elite > 0 && candidate > incumbent && leadsNeighbors(place, population.fitness);
      if (!shielded && replaces(candidate, incumbent, random.forCell(cells[place])))
        copyIndividual(children, child, next, place);
      else copyIndividual(population, place, next, place);
    }
    return next;
  }

  /** Goes on from the turns that this generation has taken. */
  function breedUpTo(turns: number, population: Population, generation: number): Offspring {
    const random = new Random({ seed, purpose: "breeding", deme, generation });
    const context = { generation, cases };
    const neighborhood = vacantPopulation(population, degree);
    // Asked for together, the whole block's cases are worked out as one batch.
    if (breeding.selection.needs?.includes("cases")) cases.errors(population.roots);
    let place = 0;
    const findMate: Selector = (stream, partner) => {
      const first = place * degree;
      for (let index = 0; index < degree; index++)
        copyIndividual(population, neighbors[first + index], neighborhood, index);
      return neighbors[first + checkedPlace(breeding.selection(neighborhood, context)(stream, partner), degree)];
    };
    buffer.count = firstChild[turnsTaken];
    for (let turn = turnsTaken; turn < turns; turn++) {
      place = places[turn];
      buffer.reproduce(random.forCell(cells[place]), population.roots, place, findMate);
      firstChild[turn + 1] = buffer.count;
    }
    turnsTaken = turns === size ? 0 : turns;
    return buffer.offspring((children, parents) => contest(parents, children, generation, turns));
  }

  return {
    seed(): Offspring {
      const random = new Random({ seed, purpose: "seeding", deme });
      const roots = cells.slice(0, size).map((cell) => buffer.founder(random.forCell(cell), cell));
      return { roots, survivors: (founders) => joined(founders, vacantPopulation(founders, cells.length - size)) };
    },
    breed: (population, generation) => breedUpTo(size, population, generation),
    breedEdge:
      edge > 0 && edge < size ? (population, generation) => breedUpTo(edge, population, generation) : undefined,
  };
}
