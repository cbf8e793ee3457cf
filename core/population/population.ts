import type { Forest } from "../program/forest.ts";

/** Individuals, as parallel arrays. An invalid individual's fitness is `Infinity`, so `<` orders them all. */
export interface Population {
  readonly forest: Forest;
  readonly roots: Int32Array;
  readonly fitness: Float64Array;
  /** While a measure needs `"ancestors"`: the founder that each reaches by following the parents that gave its root. */
  readonly ancestors?: Int32Array;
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

/** Places that the caller will fill, with ancestors if `like` has them. */
export function vacantPopulation(like: Pick<Population, "forest" | "ancestors">, size: number): Population {
  const ancestors = like.ancestors && new Int32Array(size);
  return { forest: like.forest, roots: new Int32Array(size), fitness: new Float64Array(size), ancestors };
}

/** A copy of all the individuals, or of the first `count`. */
export function copyOf({ forest, roots, fitness, ancestors }: Population, count = roots.length): Population {
  return {
    forest,
    roots: roots.slice(0, count),
    fitness: fitness.slice(0, count),
    ancestors: ancestors?.slice(0, count),
  };
}

export function copyIndividual(from: Population, fromPlace: number, to: Population, toPlace: number): void {
  to.roots[toPlace] = from.roots[fromPlace];
  to.fitness[toPlace] = from.fitness[fromPlace];
  if (to.ancestors && from.ancestors) to.ancestors[toPlace] = from.ancestors[fromPlace];
}

export function subset(population: Population, places: ArrayLike<number>): Population {
  const chosen = vacantPopulation(population, places.length);
  for (let index = 0; index < places.length; index++) copyIndividual(population, places[index], chosen, index);
  return chosen;
}

export function joined(first: Population, second: Population): Population {
  const both = vacantPopulation(first, first.roots.length + second.roots.length);
  for (let place = 0; place < first.roots.length; place++) copyIndividual(first, place, both, place);
  for (let place = 0; place < second.roots.length; place++)
    copyIndividual(second, place, both, first.roots.length + place);
  return both;
}

/** Writes each newcomer over the individual at the matching place. */
export function overwrite(population: Population, places: ArrayLike<number>, newcomers: Population): void {
  for (let index = 0; index < places.length; index++) copyIndividual(newcomers, index, population, places[index]);
}
