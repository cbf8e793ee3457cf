import type { Population } from "../population/population.ts";
import { type Selection, type SelectionContext, tournamentWinner } from "./selection.ts";

/** Tournaments that go by a score in place of fitness. The lowest wins. */
export function tournamentBy(
  entrants: number,
  scoresOf: (candidates: Population, context: SelectionContext) => Float64Array,
  traits: Pick<Selection, "needs" | "survival"> = {},
): Selection {
  const selection: Selection = (candidates, context) => {
    const scores = scoresOf(candidates, context);
    return (random) => tournamentWinner(scores, entrants, random);
  };
  return Object.assign(selection, traits);
}

/** Orders places by fitness, and those of equal fitness by size. */
export function fitterThenSmaller({ forest, roots, fitness }: Population): (a: number, b: number) => number {
  return (a, b) =>
    fitness[a] === fitness[b] ? forest.size(roots[a]) - forest.size(roots[b]) : fitness[a] - fitness[b];
}

/** A score for each candidate that loses to any other, which the invalid keep. */
export function worstScores({ roots }: Population): Float64Array {
  return new Float64Array(roots.length).fill(Number.POSITIVE_INFINITY);
}
