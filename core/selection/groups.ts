import type { Population } from "../population/population.ts";

/** The places of individuals that are alike. Groups, and the places in each, keep the order in which they were met. */
export type Groups = readonly (readonly number[])[];

export function allPlaces({ roots }: Population): number[] {
  const places: number[] = [];
  for (let place = 0; place < roots.length; place++) places.push(place);
  return places;
}

/** Those who may be chosen: the valid or, if there are none, everyone. */
export function eligiblePlaces(population: Population): number[] {
  const places = allPlaces(population);
  const valid = places.filter((place) => Number.isFinite(population.fitness[place]));
  return valid.length > 0 ? valid : places;
}

export function byProgram({ forest, roots }: Population, places: readonly number[]): Groups {
  return grouped(
    places,
    (place) => forest.hashHigh(roots[place]),
    (a, b) => forest.same(roots[a], roots[b]),
  );
}

export function byRow(rows: readonly Float64Array[], places: readonly number[]): Groups {
  return grouped(
    places,
    (place) => hashOfRow(rows[place]),
    (a, b) => equalRows(rows[a], rows[b]),
  );
}

function grouped(
  places: readonly number[],
  hashOf: (place: number) => number,
  alike: (a: number, b: number) => boolean,
): Groups {
  const groups = new Map<number, number[]>();
  for (const place of places) {
    let key = hashOf(place) >> 2;
    let group = groups.get(key);
    while (group && !alike(group[0], place)) group = groups.get(++key);
    if (group) group.push(place);
    else groups.set(key, [place]);
  }
  return [...groups.values()];
}

function equalRows(a: Float64Array, b: Float64Array): boolean {
  if (a === b) return true;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}

const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);

export function hashOfRow(row: Float64Array): number {
  let hash = 0;
  for (let index = 0; index < row.length; index++) {
    double[0] = row[index];
    hash = Math.imul(hash ^ (hash >>> 15) ^ halves[1], 0x2c1b3c6d) + halves[0];
  }
  return hash | 0;
}
