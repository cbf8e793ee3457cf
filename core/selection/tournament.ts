import { z } from "zod";
import { definePart } from "../parts/part.ts";
import { type Selection, tournamentWinner, usualTournamentSize } from "./selection.ts";

/** The fittest of `size` candidates (default 10) drawn with replacement. */
export const tournament = definePart({
  role: "selection",
  name: "tournament",
  description: "The fittest of a few drawn at random",
  schema: z.strictObject({ size: usualTournamentSize }),
  create:
    ({ size }): Selection =>
    ({ fitness }) =>
    (random) =>
      tournamentWinner(fitness, size, random),
});
