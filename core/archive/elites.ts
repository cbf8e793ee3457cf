import type { Population } from "../population/population.ts";
import { fitterThenSmaller } from "../selection/scored.ts";
import { cellsOf, type Descriptors, NO_CELL } from "./descriptors.ts";

/** The place of each occupied cell's elite, by ascending cell: the fittest there, then the smallest, then the first. */
export function elitePlaces(
  population: Population,
  descriptors: Descriptors,
  cells: Int32Array = cellsOf(population, descriptors),
): number[] {
  const compare = fitterThenSmaller(population);
  const holders = new Map<number, number>();
  for (let place = 0; place < cells.length; place++) {
    if (cells[place] === NO_CELL) continue;
    const holder = holders.get(cells[place]);
    if (holder === undefined || compare(place, holder) < 0) holders.set(cells[place], place);
  }
  // An archive is in order already, which the sort makes use of.
  return [...holders.values()].sort((a, b) => cells[a] - cells[b]);
}
