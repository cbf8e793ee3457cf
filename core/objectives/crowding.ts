import type { Population } from "../population/population.ts";
import { eligiblePlaces } from "../selection/groups.ts";
import { worstScores } from "../selection/scored.ts";
import { frontsOf } from "./dominance.ts";
import { hasObjectives, objectivesOf } from "./objectives.ts";

/** Deb et al.'s crowded comparison as one number: the front, plus a fraction that falls as the crowding distance grows. */
export function crowdedStandings(population: Population): Float64Array {
  const points = objectivesOf(population);
  const scores = worstScores(population);
  /** Two more than the crowding distance. */
  const room = new Float64Array(scores.length).fill(2);
  // Below the fraction of any member that has neighbours on all sides.
  const atAnEnd = 1 / (4 * points.length);
  for (const [rank, front] of frontsOf(points, eligiblePlaces(population)).entries()) {
    for (const values of points) addGaps(front, values, room);
    for (const place of front) scores[place] = rank + Math.max(1 / room[place], atAnEnd);
    // The fittest comes before the other ends, so that even a deme of one keeps its best.
    scores[front[0]] = rank;
  }
  return scores;
}

/** The gap between each member's neighbours in one objective, as a share of the front's span. Halving avoids overflow. */
function addGaps(front: readonly number[], values: Float64Array, room: Float64Array): void {
  const order = front.length > 2 ? front.toSorted((a, b) => values[a] - values[b]) : front;
  const last = order.length - 1;
  const between = (from: number, to: number): number => values[order[to]] / 2 - values[order[from]] / 2;
  const span = between(0, last);
  if (span === 0) return;
  room[order[0]] = room[order[last]] = Number.POSITIVE_INFINITY;
  for (let index = 1; index < last; index++) room[order[index]] += between(index - 1, index + 1) / span;
}

/** Who counts as best and worst, the lowest being best: by fitness, or with objectives by the crowded comparison. */
export function meritOf(population: Population): Float64Array {
  return hasObjectives(population) ? crowdedStandings(population) : population.fitness;
}
