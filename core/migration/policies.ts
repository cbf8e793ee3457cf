import { z } from "zod";
import { meritOf } from "../objectives/crowding.ts";
import { callable } from "../parts/options.ts";
import { definePart } from "../parts/part.ts";
import { fittestIndex, lowestIndices, type Population } from "../population/population.ts";
import { type Distance, overlapDistance } from "../program/distances.ts";
import type { Random } from "../random.ts";
import { tournamentSize, tournamentWinner } from "../selection/selection.ts";

/** The places of the `count` residents whose copies leave. */
export type Emigration = (departure: { residents: Population; count: number; random: Random }) => readonly number[];

/** For each migrant of one packet, the place of the resident that it replaces. */
export type Immigration = (arrival: {
  residents: Population;
  migrants: Population;
  random: Random;
}) => readonly number[];

const byDistance = z.strictObject({
  distance: callable<Distance>("overlapDistance()")
    .meta({ role: "distance" })
    .default(() => overlapDistance()),
});

export const sendBest = definePart({
  role: "emigration",
  name: "sendBest",
  shortName: "best",
  description: "The fittest residents leave",
  create:
    (): Emigration =>
    ({ residents, count }) =>
      lowestIndices(meritOf(residents), count),
});

/** Distinct residents, drawn uniformly. */
export const sendRandom = definePart({
  role: "emigration",
  name: "sendRandom",
  shortName: "random",
  description: "Random residents leave",
  create:
    (): Emigration =>
    ({ residents, count, random }) =>
      lowestIndices(
        residents.fitness.map(() => random.float()),
        count,
      ),
});

/** The winners of independent tournaments of `size` (default 3), so one resident may leave twice. */
export const sendByTournament = definePart({
  role: "emigration",
  name: "sendByTournament",
  shortName: "tournament",
  description: "The winners of tournaments leave",
  schema: z.strictObject({ size: tournamentSize.default(3) }),
  create:
    ({ size }): Emigration =>
    ({ residents, count, random }) => {
      const merit = meritOf(residents);
      return Array.from({ length: count }, () => tournamentWinner(merit, size, random));
    },
});

/** The residents furthest from the deme's fittest. */
export const sendMostDistant = definePart({
  role: "emigration",
  name: "sendMostDistant",
  shortName: "most-distant",
  description: "The residents furthest from the fittest leave",
  schema: byDistance,
  create:
    ({ distance }): Emigration =>
    ({ residents, count }) => {
      const { forest, roots, fitness } = residents;
      const between = distance(forest);
      const best = roots[fittestIndex(fitness)];
      return lowestIndices(
        new Float64Array(roots).map((root) => -between(root, best)),
        count,
      );
    },
});

export const replaceWorst = definePart({
  role: "immigration",
  name: "replaceWorst",
  shortName: "worst",
  description: "Migrants replace the least fit residents",
  create:
    (): Immigration =>
    ({ residents, migrants }) => {
      // Reversed, the later of two equals counts as worse, which keeps the deme's first fittest for last.
      const last = residents.fitness.length - 1;
      const badness = meritOf(residents)
        .map((merit) => -merit)
        .reverse();
      return lowestIndices(badness, migrants.roots.length).map((place) => last - place);
    },
});

/** Distinct residents, drawn uniformly. The deme's fittest goes only if all do. */
export const replaceRandom = definePart({
  role: "immigration",
  name: "replaceRandom",
  shortName: "random",
  description: "Migrants replace random residents",
  create:
    (): Immigration =>
    ({ residents, migrants, random }) => {
      const lots = residents.fitness.map(() => random.float());
      lots[fittestIndex(residents.fitness)] = 1;
      return lowestIndices(lots, migrants.roots.length);
    },
});

/** Each migrant replaces the nearest resident that is left. The deme's fittest goes only if all do. */
export const replaceMostSimilar = definePart({
  role: "immigration",
  name: "replaceMostSimilar",
  shortName: "most-similar",
  description: "Each migrant replaces the resident nearest to it",
  schema: byDistance,
  create:
    ({ distance }): Immigration =>
    ({ residents, migrants }) => {
      const between = distance(residents.forest);
      const best = fittestIndex(residents.fitness);
      const open = new Set(residents.roots.keys());
      open.delete(best);
      return Array.from(migrants.roots, (migrant) => {
        let nearest = best;
        let least = Number.POSITIVE_INFINITY;
        for (const place of open) {
          const apart = between(residents.roots[place], migrant);
          if (apart < least) [nearest, least] = [place, apart];
        }
        open.delete(nearest);
        return nearest;
      });
    },
});
