import { z } from "zod";
import { definePart } from "../../parts/part.ts";
import type { Population } from "../../population/population.ts";
import { type Distance, overlapDistance } from "../../program/distances.ts";
import { byProgram, eligiblePlaces } from "../groups.ts";
import { fitterThenSmaller } from "../scored.ts";
import type { Selection } from "../selection.ts";
import { distanceOption, forEachPair } from "./spacing.ts";

/** The distinct programs that no other equals or betters in fitness, size and diversity at once, fittest first. */
function nonDominated(pool: Population, distance: Distance): number[] {
  const { forest, roots } = pool;
  const groups = byProgram(pool, eligiblePlaces(pool));
  const diversity = new Float64Array(groups.length);
  forEachPair(pool, groups, distance, Number.POSITIVE_INFINITY, (a, b, apart) => {
    diversity[a] += apart * apart;
    diversity[b] += apart * apart;
  });
  const compare = fitterThenSmaller(pool);
  const programs = groups
    .map(([place], group) => ({ place, size: forest.size(roots[place]), diversity: diversity[group] }))
    .sort((a, b) => compare(a.place, b.place) || b.diversity - a.diversity);
  const front: typeof programs = [];
  for (const program of programs) {
    if (!front.some((fitter) => fitter.size <= program.size && fitter.diversity >= program.diversity))
      front.push(program);
  }
  return front.map(({ place }) => place);
}

/**
 * De Jong, Watson and Pollack's FOCUS: of parents and offspring, only the non-dominated on fitness, size and mean
 * squared distance survive, and parents are drawn at random. A deme keeps its size, so copies of them fill it.
 */
export const focus = definePart({
  role: "selection",
  name: "focus",
  description: "Only the non-dominated on fitness, size and distance survive",
  schema: z.strictObject({ distance: distanceOption.default(() => overlapDistance()) }),
  create: ({ distance }): Selection => {
    const selection: Selection = (candidates) => {
      const places = eligiblePlaces(candidates);
      return (random) => random.pick(places);
    };
    const survival: Selection["survival"] = ({ pool, size }) => {
      const front = nonDominated(pool, distance);
      return Array.from({ length: size }, (_, index) => front[index % front.length]);
    };
    return Object.assign(selection, { survival });
  },
});
