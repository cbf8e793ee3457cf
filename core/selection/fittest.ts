import { definePart } from "../parts/part.ts";
import type { Selection } from "./selection.ts";

/** The fittest candidate, with ties drawn at random: how a cell of a grid finds its mate. */
export const fittest = definePart({
  role: "selection",
  name: "fittest",
  description: "The fittest candidate",
  create:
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
});
