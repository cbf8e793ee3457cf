import { z } from "zod";
import { numberBetween } from "../parts/options.ts";
import { definePart } from "../parts/part.ts";
import { fitterThenSmaller } from "./scored.ts";
import { type Selection, tournamentWinner, usualTournamentSize } from "./selection.ts";

/** Luke and Panait's lexicographic parsimony: a tournament in which the smaller program wins a tie in fitness. */
export const lexicographicParsimony = definePart({
  role: "selection",
  name: "lexicographicParsimony",
  description: "Tournaments in which the smaller program wins a tie",
  schema: z.strictObject({ size: usualTournamentSize }),
  create:
    ({ size }): Selection =>
    (candidates) => {
      const compare = fitterThenSmaller(candidates);
      return (random) => {
        let winner = random.int(candidates.roots.length);
        for (let round = 1; round < size; round++) {
          const rival = random.int(candidates.roots.length);
          if (compare(rival, winner) < 0) winner = rival;
        }
        return winner;
      };
    },
});

/**
 * Luke and Panait's double tournament: the winners of two tournaments of `size` meet, and the smaller program
 * wins with probability `parsimony` / 2 (default 1.4). An invalid program never beats a valid one.
 */
export const doubleTournament = definePart({
  role: "selection",
  name: "doubleTournament",
  description: "The winners of two tournaments compete on size",
  schema: z.strictObject({ size: usualTournamentSize, parsimony: numberBetween(1, 2).default(1.4) }),
  create:
    ({ size, parsimony }): Selection =>
    ({ forest, roots, fitness }) =>
    (random) => {
      const first = tournamentWinner(fitness, size, random);
      const second = tournamentWinner(fitness, size, random);
      if (!Number.isFinite(fitness[first])) return second;
      if (!Number.isFinite(fitness[second])) return first;
      const firstIsSmaller = forest.size(roots[first]) <= forest.size(roots[second]);
      return firstIsSmaller === random.chance(parsimony / 2) ? first : second;
    },
});
