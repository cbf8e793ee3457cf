import { z } from "zod";
import { numberBetween } from "../../parts/options.ts";
import { definePart } from "../../parts/part.ts";
import { fittestIndex, type Population } from "../../population/population.ts";
import { type Distance, ekartNemethDistance } from "../../program/distances.ts";
import { byProgram, eligiblePlaces } from "../groups.ts";
import { tournamentBy, worstScores } from "../scored.ts";
import { usualTournamentSize } from "../selection.ts";
import { distanceOption, forEachPair } from "./spacing.ts";

function sharedScores(candidates: Population, distance: Distance, radius: number): Float64Array {
  const { fitness } = candidates;
  const groups = byProgram(candidates, eligiblePlaces(candidates));
  const copies = Float64Array.from(groups, (members) => members.length);
  const nicheCounts = copies.slice();
  forEachPair(candidates, groups, distance, radius, (a, b, apart) => {
    nicheCounts[a] += copies[b] * (1 - apart / radius);
    nicheCounts[b] += copies[a] * (1 - apart / radius);
  });
  const ideal = Math.min(0, fitness[fittestIndex(fitness)]);
  const scores = worstScores(candidates);
  for (const [group, members] of groups.entries()) {
    for (const place of members) scores[place] = -1 / (1 + (fitness[place] - ideal)) / nicheCounts[group];
  }
  return scores;
}

/**
 * Deb and Goldberg's fitness sharing, on trees as Ekárt and Németh have it: tournaments go by reward divided by the
 * niche count Σ max(0, 1 − d / radius). The reward is 1 / (1 + fitness), counted from the best where that is below 0.
 */
export const fitnessSharing = definePart({
  role: "selection",
  name: "fitnessSharing",
  shortName: "sharing",
  description: "Tournaments in which similar programs share their reward",
  schema: z.strictObject({
    size: usualTournamentSize,
    distance: distanceOption.default(() => ekartNemethDistance()),
    radius: numberBetween(1e-9, 1e9).default(1),
  }),
  create: ({ size, distance, radius }) =>
    tournamentBy(size, (candidates) => sharedScores(candidates, distance, radius)),
});
