import { z } from "zod";
import { crowdedStandings } from "../objectives/crowding.ts";
import { definePart } from "../parts/part.ts";
import { lowestIndices } from "../population/population.ts";
import { tournamentBy } from "./scored.ts";
import { tournamentSize } from "./selection.ts";

/**
 * Deb et al.'s NSGA-II, on the problem's objectives or, where it has none, on fitness and size.
 * Parents and offspring compete, and tournaments are of `size` (default 2).
 */
export const nsga2 = definePart({
  role: "selection",
  name: "nsga2",
  description: "Pareto ranks on the problem's objectives, or on fitness and size",
  schema: z.strictObject({ size: tournamentSize.default(2) }),
  create: ({ size }) =>
    tournamentBy(size, crowdedStandings, {
      survival: (contest) => lowestIndices(crowdedStandings(contest.pool), contest.size),
    }),
});
