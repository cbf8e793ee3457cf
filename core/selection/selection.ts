import type { Cases } from "../evaluation/cases.ts";
import { wholeNumber } from "../parts/options.ts";
import type { InheritedColumn } from "../population/columns.ts";
import type { Population } from "../population/population.ts";
import type { Node } from "../program/forest.ts";
import type { Random } from "../random.ts";

export interface SelectionContext {
  /** The generation being made. */
  readonly generation: number;
  /** For a selection that needs `"cases"`. */
  readonly cases: Cases;
  /** Errors on a sample of many cases, from a breeder that keeps one. */
  readonly sample?: Cases;
}

/** Gives the place of a parent. `partner` is the other parent's program when it is a mate that is wanted. */
export type Selector = (random: Random, partner?: Node) => number;

/** Parents and offspring, competing for the next generation. */
export interface Contest {
  /** The parents at places 0 up to `size`, then as many offspring. */
  readonly pool: Population;
  readonly size: number;
  /** For each child, the place of the parent that gave its root, and of its other parent or -1. */
  readonly rootParents: Int32Array;
  readonly mates: Int32Array;
  readonly random: Random;
}

/** Sees the candidates once, a deme or on a grid one cell's neighbours, and then picks parents from them. */
export interface Selection {
  (candidates: Population, context: SelectionContext): Selector;
  /** `"deme"` marks a method that makes no sense on a neighbourhood, and is refused for grids. */
  readonly needs?: readonly ("cases" | "deme")[];
  /** Whether it reads the context's `sample`. */
  readonly readsSample?: boolean;
  /** Those that it reads with `columnOf`. */
  readonly columns?: readonly InheritedColumn[];
  /** Takes the place of elitism and of replacing all parents: gives `size` places in the pool. It implies `"deme"`. */
  readonly survival?: (contest: Contest, context: SelectionContext) => readonly number[];
}

/** The place of the lowest of `size` scores drawn with replacement. The first drawn wins a tie. */
export function tournamentWinner(scores: Float64Array, size: number, random: Random): number {
  let winner = random.int(scores.length);
  for (let round = 1; round < size; round++) {
    const rival = random.int(scores.length);
    // Without a branch, which the processor could not guess.
    winner ^= (winner ^ rival) & (0 - +(scores[rival] < scores[winner]));
  }
  return winner;
}

export const tournamentSize = wholeNumber(1, 100_000);

/** How many meet in each of a method's tournaments: as in the folino preset. */
export const usualTournamentSize = tournamentSize.default(10);
