import { z } from "zod";
import { definePart } from "../../parts/part.ts";
import { eligiblePlaces } from "../groups.ts";
import { tournamentBy, worstScores } from "../scored.ts";
import type { Selection } from "../selection.ts";
import { usualTournamentSize } from "../selection.ts";
import { tolerance } from "../tolerance.ts";

/** The errors of all who may be chosen. */
interface Errors {
  readonly rows: readonly Float64Array[];
  /** Equal programs share a row, which is here once, with its number of `copies`. */
  readonly distinct: readonly Float64Array[];
  readonly copies: readonly number[];
}

/** @param scorer Sees the errors, and then scores each distinct row. */
function tournamentByErrors(entrants: number, scorer: (errors: Errors) => (row: Float64Array) => number): Selection {
  return tournamentBy(
    entrants,
    (candidates, { cases }) => {
      const all = cases.errors(candidates.roots);
      const places = eligiblePlaces(candidates);
      const rows = places.map((place) => all[place]);
      const numbers = new Map<Float64Array, number>();
      const copies: number[] = [];
      const numbered = rows.map((row) => {
        const number = numbers.get(row) ?? copies.push(0) - 1;
        if (copies[number]++ === 0) numbers.set(row, number);
        return number;
      });
      const distinct = [...numbers.keys()];
      const distinctScores = distinct.map(scorer({ rows, distinct, copies }));
      const scores = worstScores(candidates);
      for (let index = 0; index < places.length; index++) scores[places[index]] = distinctScores[numbered[index]];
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
    tournamentByErrors(size, ({ rows, distinct, copies }) => {
      const least = rows[0].slice();
      const totals = new Float64Array(least.length);
      for (let number = 0; number < distinct.length; number++) {
        const row = distinct[number];
        for (let index = 0; index < row.length; index++) {
          if (row[index] < least[index]) least[index] = row[index];
          totals[index] += copies[number] * Number(row[index] === 0);
        }
      }
      // Where the least error is 0, the total reward is that count of solvers.
      const unsolved: number[] = [];
      for (let index = 0; index < least.length; index++) if (least[index] !== 0) unsolved.push(index);
      for (const index of unsolved) totals[index] = 0;
      for (const row of rows) for (const index of unsolved) totals[index] += reward(row[index], least[index]);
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
    tournamentByErrors(size, ({ distinct, copies }) => {
      const solvers = new Float64Array(distinct[0].length);
      for (let number = 0; number < distinct.length; number++) {
        const row = distinct[number];
        for (let index = 0; index < row.length; index++)
          solvers[index] += copies[number] * Number(row[index] <= tolerance);
      }
      return (row) => {
        let weighted = 0;
        for (let index = 0; index < row.length; index++) weighted += row[index] / (1 + solvers[index]);
        return weighted;
      };
    }),
});
