import type { Forest } from "./forest.ts";

/** Individuals, as parallel arrays. An invalid individual's fitness is `Infinity`, so `<` orders them all. */
export interface Population {
  readonly forest: Forest;
  readonly roots: Int32Array;
  readonly fitness: Float64Array;
}

/** The first of the fittest. */
export function fittestIndex(fitness: Float64Array): number {
  let best = 0;
  for (let index = 1; index < fitness.length; index++) if (fitness[index] < fitness[best]) best = index;
  return best;
}

/** The places of the `count` lowest scores, lowest first. The earlier place wins a tie. */
export function lowestIndices(scores: Float64Array, count: number): number[] {
  if (count <= 1) return count === 1 ? [fittestIndex(scores)] : [];
  // Sorting bare numbers is several times faster than sorting places by them.
  const cutoff = scores.toSorted()[count - 1];
  const below: number[] = [];
  const level: number[] = [];
  for (let index = 0; index < scores.length; index++) {
    if (scores[index] < cutoff) below.push(index);
    else if (scores[index] === cutoff) level.push(index);
  }
  return [...below.sort((a, b) => scores[a] - scores[b]), ...level].slice(0, count);
}

/** Places that the caller will fill. */
export function vacantPopulation(forest: Forest, size: number): Population {
  return { forest, roots: new Int32Array(size), fitness: new Float64Array(size) };
}

/** A copy of all the individuals, or of the first `count`. */
export function copyOf({ forest, roots, fitness }: Population, count = roots.length): Population {
  return { forest, roots: roots.slice(0, count), fitness: fitness.slice(0, count) };
}

export function subset({ forest, roots, fitness }: Population, indices: ArrayLike<number>): Population {
  const chosen = vacantPopulation(forest, indices.length);
  for (let index = 0; index < indices.length; index++) {
    chosen.roots[index] = roots[indices[index]];
    chosen.fitness[index] = fitness[indices[index]];
  }
  return chosen;
}

/** Writes each newcomer over the individual at the matching place. */
export function overwrite(population: Population, places: ArrayLike<number>, newcomers: Population): void {
  for (let index = 0; index < places.length; index++) {
    population.roots[places[index]] = newcomers.roots[index];
    population.fitness[places[index]] = newcomers.fitness[index];
  }
}
