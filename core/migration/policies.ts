import { z } from "zod";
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

const none = z.strictObject({});
const byDistance = z.strictObject({
  distance: callable<Distance>("overlapDistance()").default(() => overlapDistance()),
});

export const sendBest = definePart(
  "sendBest",
  none,
  (): Emigration =>
    ({ residents, count }) =>
      lowestIndices(residents.fitness, count),
);

/** Distinct residents, drawn uniformly. */
export const sendRandom = definePart(
  "sendRandom",
  none,
  (): Emigration =>
    ({ residents, count, random }) =>
      lowestIndices(
        residents.fitness.map(() => random.float()),
        count,
      ),
);

/** The winners of independent tournaments of `size` (default 3), so one resident may leave twice. */
export const sendByTournament = definePart(
  "sendByTournament",
  z.strictObject({ size: tournamentSize.default(3) }),
  ({ size }): Emigration =>
    ({ residents, count, random }) =>
      Array.from({ length: count }, () => tournamentWinner(residents.fitness, size, random)),
);

/** The residents furthest from the deme's fittest. */
export const sendMostDistant = definePart(
  "sendMostDistant",
  byDistance,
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
);

export const replaceWorst = definePart(
  "replaceWorst",
  none,
  (): Immigration =>
    ({ residents, migrants }) => {
      // Reversed, the later of two equals counts as worse, which keeps the deme's first fittest for last.
      const last = residents.fitness.length - 1;
      const badness = residents.fitness.map((fitness) => -fitness).reverse();
      return lowestIndices(badness, migrants.roots.length).map((place) => last - place);
    },
);

/** Distinct residents, drawn uniformly. The deme's fittest goes only if all do. */
export const replaceRandom = definePart(
  "replaceRandom",
  none,
  (): Immigration =>
    ({ residents, migrants, random }) => {
      const lots = residents.fitness.map(() => random.float());
      lots[fittestIndex(residents.fitness)] = 1;
      return lowestIndices(lots, migrants.roots.length);
    },
);

/** Each migrant replaces the nearest resident that is left. The deme's fittest goes only if all do. */
export const replaceMostSimilar = definePart(
  "replaceMostSimilar",
  byDistance,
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
);
