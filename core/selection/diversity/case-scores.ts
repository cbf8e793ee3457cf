import { z } from "zod";
import { definePart } from "../../parts/part.ts";
import { eligiblePlaces } from "../groups.ts";
import { tournamentBy, worstScores } from "../scored.ts";
import type { Selection } from "../selection.ts";
import { usualTournamentSize } from "../selection.ts";
import { tolerance } from "../tolerance.ts";

/** @param scorer Sees the errors of all who may be chosen, and then scores each of them. */
function tournamentByErrors(
  entrants: number,
  scorer: (rows: readonly Float64Array[]) => (row: Float64Array) => number,
): Selection {
  return tournamentBy(
    entrants,
    (candidates, { cases }) => {
      const rows = cases.errors(candidates.roots);
      const places = eligiblePlaces(candidates);
      const scoreOf = scorer(places.map((place) => rows[place]));
      const scores = worstScores(candidates);
      for (const place of places) scores[place] = scoreOf(rows[place]);
      return scores;
    },
    { needs: ["cases"] },
  );
}

/** 1 for the least error on a case, and less in proportion. Where some solve the case, only they are rewarded. */
function reward(error: number, least: number): number {
  // A branch on who solves the case would be mispredicted half the time.
  return least > 0 && least < Number.POSITIVE_INFINITY ? least / error : Number(error === least);
}

/** McKay's implicit sharing: each case's reward is divided by the population's total reward on it. */
export const implicitSharing = definePart({
  role: "selection",
  name: "implicitSharing",
  description: "Tournaments in which each case's reward is shared",
  schema: z.strictObject({ size: usualTournamentSize }),
  create: ({ size }) =>
    tournamentByErrors(size, (rows) => {
      const least = rows[0].slice();
      const totals = new Float64Array(least.length);
      for (const row of rows) {
        for (let index = 0; index < row.length; index++) least[index] = Math.min(least[index], row[index]);
      }
      for (const row of rows) {
        for (let index = 0; index < row.length; index++) totals[index] += reward(row[index], least[index]);
      }
      return (row) => {
        let shared = 0;
        for (let index = 0; index < row.length; index++) shared += reward(row[index], least[index]) / totals[index];
        return -shared;
      };
    }),
});

/** After Bersano-Begey: tournaments go by summed error, in which a case weighs 1 / (1 + its solvers). */
export const caseWeighting = definePart({
  role: "selection",
  name: "caseWeighting",
  description: "Tournaments in which rarely solved cases weigh more",
  schema: z.strictObject({ size: usualTournamentSize, tolerance }),
  create: ({ size, tolerance }) =>
    tournamentByErrors(size, (rows) => {
      const solvers = new Float64Array(rows[0].length);
      for (const row of rows) {
        for (let index = 0; index < row.length; index++) solvers[index] += Number(row[index] <= tolerance);
      }
      return (row) => {
        let weighted = 0;
        for (let index = 0; index < row.length; index++) weighted += row[index] / (1 + solvers[index]);
        return weighted;
      };
    }),
});
