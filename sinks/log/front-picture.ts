import { evenlySpread } from "../../core/ranks.ts";
import type { Logged } from "./log-event.ts";

export const MOST_FRONT_POINTS = 500;

/** A front's points by their first objective. Of too many, it takes evenly spaced ones, and both ends. */
export function frontPicture(points: readonly (number | null)[][]): Pick<Logged<"front">, "size" | "points"> {
  const sorted = points.toSorted(([a], [b]) => (a ?? 0) - (b ?? 0));
  return { size: sorted.length, points: evenlySpread(sorted.length, MOST_FRONT_POINTS).map((place) => sorted[place]) };
}
