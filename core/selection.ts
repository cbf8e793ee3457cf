import { z } from "zod";
import { wholeNumber } from "./options.ts";
import { definePart } from "./part.ts";
import type { Population } from "./population.ts";
import type { Random } from "./random.ts";

/** Sees the candidates once (a deme, or on a grid one cell's neighbours), then gives the place of a parent at each call. */
export type Selection = (candidates: Population) => (random: Random) => number;

/** The fittest of `size` candidates drawn with replacement. The first drawn wins a tie. */
export const tournament = definePart(
  "tournament",
  z.strictObject({ size: wholeNumber(1, 100_000) }),
  ({ size }): Selection =>
    ({ fitness }) =>
    (random) => {
      let winner = random.int(fitness.length);
      for (let round = 1; round < size; round++) {
        const rival = random.int(fitness.length);
        if (fitness[rival] < fitness[winner]) winner = rival;
      }
      return winner;
    },
);

/** The fittest candidate, with ties drawn at random: how a cell of a grid finds its mate. */
export const fittest = definePart(
  "fittest",
  z.strictObject({}),
  (): Selection =>
    ({ fitness }) =>
    (random) => {
      let best = Number.POSITIVE_INFINITY;
      let ties = 0;
      for (let index = 0; index < fitness.length; index++) {
        if (fitness[index] < best) ties = 0;
        if (fitness[index] <= best) {
          best = fitness[index];
          ties++;
        }
      }
      let winner = -1;
      for (let skip = random.int(ties); skip >= 0; ) if (fitness[++winner] === best) skip--;
      return winner;
    },
);
