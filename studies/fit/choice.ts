import { applied } from "../../problems/regression/player.ts";
import type { Formula } from "./formula.ts";
import { EXACT } from "./tuner.ts";

/** A held-out row counts as this many training rows. Alone, so few rows would often choose by luck. */
const HELD_OUT_WEIGHT = 3;
/** The rows' worth of error that a node must remove: more where no held-out row can expose a fluke. */
const PRICE_OF_A_NODE = { checked: 1.5, unchecked: 4 };
/** However many rows there are, a node must remove this share of the error. */
const LEAST_SHARE_FOR_A_NODE = 0.001;

export interface Score {
  /** NaN if the target is the same in all the rows. */
  readonly r2: number;
  readonly rmse: number;
}

export interface Candidate {
  readonly formula: Formula;
  readonly size: number;
  readonly training: Score;
  /** Missing for a table too small to hold rows out. */
  readonly validation?: Score;
}

export interface RowCounts {
  readonly training: number;
  readonly validation: number;
  /** In a large table, the search sees only this many of the training rows. */
  readonly searched: number;
}

/** Gives the means to score predictions for all of a table on some of its rows. */
export function scorerOn(target: Float64Array, rows: Uint32Array): (predictions: Float64Array) => Score {
  const ordered = rows.toSorted();
  const total = (summand: (row: number) => number): number => ordered.reduce((sum, row) => sum + summand(row), 0);
  const mean = total((row) => target[row]) / rows.length;
  const variation = total((row) => (target[row] - mean) * (target[row] - mean));
  const varies = ordered.some((row) => target[row] !== target[ordered[0]]);
  return (predictions) => {
    let error = 0;
    for (let index = 0; index < ordered.length; index++) {
      const miss = target[ordered[index]] - predictions[ordered[index]];
      error += miss * miss;
    }
    return { r2: varies ? 1 - error / variation : Number.NaN, rmse: Math.sqrt(error / rows.length) };
  };
}

/**
 * The formula with the least error on the held-out and training rows together, once its nodes are paid for.
 * @param span From the target's least value to its greatest.
 */
export function chosenFrom(front: readonly Candidate[], rows: RowCounts, span: number): Candidate {
  const rowsWorth = rows.validation > 0 ? PRICE_OF_A_NODE.checked : PRICE_OF_A_NODE.unchecked;
  const price = Math.max(rowsWorth / (rows.training + rows.validation), LEAST_SHARE_FOR_A_NODE);
  const heldOut = (HELD_OUT_WEIGHT * rows.validation) / (HELD_OUT_WEIGHT * rows.validation + rows.training);
  const share = ({ rmse }: Score): number => (rmse / span) * (rmse / span);
  const costs = front.map(({ size, training, validation = training }) => {
    const error = heldOut * share(validation) + (1 - heldOut) * share(training);
    return applied("log", error + EXACT) + price * size;
  });
  return front[costs.reduce((best, cost, place) => (cost < costs[best] ? place : best), 0)];
}
