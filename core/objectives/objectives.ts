import type { Population } from "../population/population.ts";

export const MAX_OBJECTIVES = 16;

/** Points, as one row of values for each objective. Lower is better in every row. */
export type Points = readonly Float64Array[];

/** The numbers that every program has, whatever its problem. */
export const PROGRAM_NUMBERS = ["size", "depth"] as const;

export function isProgramNumber(name: string): name is (typeof PROGRAM_NUMBERS)[number] {
  return PROGRAM_NUMBERS.some((own) => own === name);
}

/** Each individual's value of one of the problem's named numbers, or its size or depth. */
export function numbersOf({ forest, roots, columns }: Population, name: string): Float64Array {
  const column = columns?.find((candidate) => candidate.name === name);
  if (column) return column.values;
  if (!isProgramNumber(name)) throw new Error(`the population has no number "${name}"`);
  const values = new Float64Array(roots.length);
  for (let place = 0; place < roots.length; place++) values[place] = forest[name](roots[place]);
  return values;
}

export function hasObjectives({ columns }: { readonly columns?: readonly { readonly direction?: string }[] }): boolean {
  return columns?.some(({ direction }) => direction) ?? false;
}

/** The problem's objectives or, where it has none, fitness and size. An invalid individual has `Infinity` in each of the problem's. */
export function objectivesOf(population: Population): Points {
  return hasObjectives(population) ? ownObjectives(population) : [population.fitness, numbersOf(population, "size")];
}

export function ownObjectives({ fitness, columns = [] }: Pick<Population, "fitness" | "columns">): Points {
  return columns
    .filter(({ direction }) => direction)
    .map(({ direction, values }) =>
      values.map((value, place) => {
        if (fitness[place] === Number.POSITIVE_INFINITY) return fitness[place];
        return direction === "maximize" ? 0 - value : value;
      }),
    );
}

/** The points at these places, in this order. */
export function pointsAt(points: Points, places: readonly number[]): Float64Array[] {
  return points.map((row) => {
    const chosen = new Float64Array(places.length);
    for (let index = 0; index < places.length; index++) chosen[index] = row[places[index]];
    return chosen;
  });
}
