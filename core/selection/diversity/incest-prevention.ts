import { z } from "zod";
import { numberBetween, wholeNumber } from "../../parts/options.ts";
import { definePart } from "../../parts/part.ts";
import { overlapDistance } from "../../program/distances.ts";
import { type Selection, tournamentWinner, usualTournamentSize } from "../selection.ts";
import { distanceOption } from "./spacing.ts";

/**
 * After Eshelman and Schaffer: a mate is the first of up to `suitors` tournament winners (default 10) that lies beyond
 * `threshold` (default 0.25) from its partner. If none does, the threshold falls until the furthest of them qualifies.
 */
export const incestPrevention = definePart({
  role: "selection",
  name: "incestPrevention",
  description: "Tournaments that look for a distant mate",
  schema: z.strictObject({
    size: usualTournamentSize,
    distance: distanceOption.default(() => overlapDistance()),
    threshold: numberBetween(0, 1e9).default(0.25),
    suitors: wholeNumber(1, 10_000).default(10),
  }),
  create:
    ({ size, distance, threshold, suitors }): Selection =>
    ({ forest, roots, fitness }) => {
      const between = distance(forest);
      return (random, partner) => {
        let mate = tournamentWinner(fitness, size, random);
        if (partner === undefined) return mate;
        let furthest = between(partner, roots[mate]);
        for (let tried = 1; tried < suitors && furthest <= threshold; tried++) {
          const suitor = tournamentWinner(fitness, size, random);
          const apart = between(partner, roots[suitor]);
          if (apart <= furthest) continue;
          mate = suitor;
          furthest = apart;
        }
        return mate;
      };
    },
});
