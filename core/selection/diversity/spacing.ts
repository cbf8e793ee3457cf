import { callable } from "../../parts/options.ts";
import { configurationOf } from "../../parts/part.ts";
import type { Population } from "../../population/population.ts";
import {
  type Distance,
  depthWeightedDistance,
  type EkartNemethOptions,
  ekartNemethDistance,
} from "../../program/distances.ts";
import type { Node } from "../../program/forest.ts";
import type { Groups } from "../groups.ts";

export const distanceOption = callable<Distance>("overlapDistance()").meta({ role: "distance" });

const MOST_LANDMARKS = 16;
/** With fewer programs than this for each, landmarks would cost more distances than they spare. */
const PROGRAMS_PER_LANDMARK = 12;
/** Far more than a distance can lose to rounding, as a share of it. */
const ROUNDING = 1e-9;

/** Shows `visit` each pair of groups of equal programs that lie at most `radius` apart, once, with their distance. */
export function forEachPair(
  { forest, roots }: Population,
  groups: Groups,
  distance: Distance,
  radius: number,
  visit: (a: number, b: number, apart: number) => void,
): void {
  const between = distance(forest);
  const programs = Int32Array.from(groups, ([first]) => roots[first]);
  const prunes = Number.isFinite(radius) && obeysTriangleInequality(distance);
  const landmarks = prunes ? Math.min(Math.floor(programs.length / PROGRAMS_PER_LANDMARK), MOST_LANDMARKS) : 0;
  const bearings = bearingsOf(programs, landmarks, between);
  const reach = radius + ROUNDING * bearings.reduce((most, bearing) => Math.max(most, bearing), radius);
  for (let b = 1; b < programs.length; b++) {
    for (let a = 0; a < b; a++) {
      // Two programs are at least as far apart as their distances to any third differ.
      let gap = 0;
      for (let mark = 0; mark < landmarks && gap <= reach; mark++) {
        gap = Math.abs(bearings[a * landmarks + mark] - bearings[b * landmarks + mark]);
      }
      if (gap > reach) continue;
      const apart = between(programs[a], programs[b]);
      if (apart <= radius) visit(a, b, apart);
    }
  }
}

/** Edit distance 1 does not, nor does a power of the codes' difference, and a user's own distance may not. */
function obeysTriangleInequality(distance: Distance): boolean {
  const { kind, options } = configurationOf(distance) ?? {};
  if (kind === ekartNemethDistance.kind) return (options as EkartNemethOptions).z === 1;
  return kind === depthWeightedDistance.kind;
}

/** Program by program, its distances to the first few, which serve as landmarks. */
function bearingsOf(programs: Int32Array, landmarks: number, between: (a: Node, b: Node) => number): Float64Array {
  return new Float64Array(programs.length * landmarks).map((_, place) =>
    between(programs[Math.floor(place / landmarks)], programs[place % landmarks]),
  );
}
