import { z } from "zod";
import { definePart } from "../parts/part.ts";
import { lowestIndices, type Population } from "../population/population.ts";
import { eligiblePlaces } from "./groups.ts";
import { fitterThenSmaller, tournamentBy, worstScores } from "./scored.ts";
import { tournamentSize } from "./selection.ts";

/**
 * Non-dominated sorting on fitness and size, in O(n log n). Each front runs from its fittest to its smallest.
 * Of equals, the later dominates the earlier: otherwise copies of a lone terminal would soon fill the first front.
 */
function frontsOf(population: Population, sizes: Float64Array): number[][] {
  const compare = fitterThenSmaller(population);
  const fronts: number[][] = [];
  /** Of each front so far. These never descend. */
  const smallest: number[] = [];
  for (const place of eligiblePlaces(population).sort((a, b) => compare(a, b) || b - a)) {
    let front = 0;
    for (let end = fronts.length; front < end; ) {
      const middle = (front + end) >> 1;
      if (smallest[middle] <= sizes[place]) front = middle + 1;
      else end = middle;
    }
    fronts[front] ??= [];
    fronts[front].push(place);
    smallest[front] = sizes[place];
  }
  return fronts;
}

/** The gap between a member's neighbours in one objective, as a share of the front's span. Halving avoids overflow. */
function gapAround(front: readonly number[], index: number, objective: Float64Array): number {
  const between = (from: number, to: number): number => objective[front[to]] / 2 - objective[front[from]] / 2;
  return between(index - 1, index + 1) / between(0, front.length - 1);
}

/** The crowded comparison as one number: the front, plus a fraction that falls as the crowding distance grows. */
function standings(population: Population): Float64Array {
  const { forest, roots, fitness } = population;
  const sizes = new Float64Array(roots).map((root) => forest.size(root));
  const scores = worstScores(population);
  for (const [rank, front] of frontsOf(population, sizes).entries()) {
    // The fittest end comes before the smallest, so that even a deme of one keeps its best.
    scores[front[front.length - 1]] = rank + 0.125;
    scores[front[0]] = rank;
    for (let index = 1; index < front.length - 1; index++) {
      scores[front[index]] = rank + 1 / (2 + gapAround(front, index, fitness) + gapAround(front, index, sizes));
    }
  }
  return scores;
}

/** Deb et al.'s NSGA-II, on fitness and size. Parents and offspring compete, and tournaments are of `size` (default 2). */
export const nsga2 = definePart({
  role: "selection",
  name: "nsga2",
  description: "Pareto ranks on fitness and size",
  schema: z.strictObject({ size: tournamentSize.default(2) }),
  create: ({ size }) =>
    tournamentBy(size, standings, { survival: (contest) => lowestIndices(standings(contest.pool), contest.size) }),
});
