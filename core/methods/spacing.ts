import type { Distance } from "../distances.ts";
import { callable } from "../options.ts";
import type { Population } from "../population.ts";
import type { Groups } from "./groups.ts";

export const distanceOption = callable<Distance>("overlapDistance()");

/** Shows `visit` each pair of groups of equal programs once, with the distance between them. */
export function forEachPair(
  { forest, roots }: Population,
  groups: Groups,
  distance: Distance,
  visit: (a: number, b: number, apart: number) => void,
): void {
  const between = distance(forest);
  const programs = Int32Array.from(groups, ([first]) => roots[first]);
  for (let b = 1; b < programs.length; b++) {
    for (let a = 0; a < b; a++) visit(a, b, between(programs[a], programs[b]));
  }
}
