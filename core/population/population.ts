import type { Forest } from "../program/forest.ts";
import type { PopulationColumn } from "./columns.ts";

/** Individuals, as parallel arrays. An invalid individual's fitness is `Infinity`, so `<` orders them all. */
export interface Population {
  readonly forest: Forest;
  readonly roots: Int32Array;
  readonly fitness: Float64Array;
  /** The same ones, in the same order, in all the populations of a run. Read one with `columnOf`. */
  readonly columns?: readonly PopulationColumn[];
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

/** Places that the caller will fill, with the columns that `like` has. */
export function vacantPopulation(like: Pick<Population, "forest" | "columns">, size: number): Population {
  const columns = like.columns?.map((column) => ({ ...column, values: new Float64Array(size * column.width) }));
  return { forest: like.forest, roots: new Int32Array(size), fitness: new Float64Array(size), columns };
}

export function copyOf({ forest, roots, fitness, columns }: Population): Population {
  return {
    forest,
    roots: roots.slice(),
    fitness: fitness.slice(),
    columns: columns?.map((column) => ({ ...column, values: column.values.slice() })),
  };
}

/** The first `count` individuals, without a copy. */
export function headOf({ forest, roots, fitness, columns }: Population, count: number): Population {
  return {
    forest,
    roots: roots.subarray(0, count),
    fitness: fitness.subarray(0, count),
    columns: columns?.map((column) => ({ ...column, values: column.values.subarray(0, count * column.width) })),
  };
}

export function copyIndividual(from: Population, fromPlace: number, to: Population, toPlace: number): void {
  to.roots[toPlace] = from.roots[fromPlace];
  to.fitness[toPlace] = from.fitness[fromPlace];
  if (to.columns && from.columns) copyRow(from.columns, fromPlace, to.columns, toPlace);
}

function copyRow(
  from: readonly PopulationColumn[],
  fromPlace: number,
  to: readonly PopulationColumn[],
  toPlace: number,
): void {
  for (let column = 0; column < to.length; column++) {
    const { width, values } = to[column];
    for (let slot = 0; slot < width; slot++)
      values[toPlace * width + slot] = from[column].values[fromPlace * width + slot];
  }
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
