import { logarithm } from "../../problems/regression/kernel/exp-log.ts";
import { applied } from "../../problems/regression/kernel/kernel.ts";
import { EXACT } from "../tuning/tuner.ts";
import type { Candidate, Score } from "./scores.ts";

/** A held-out row counts as this many training rows. Alone, so few rows would often choose by luck. */
const HELD_OUT_WEIGHT = 3;
/** The rows' worth of error that a node must remove. */
const PRICE_OF_A_NODE = 1.5;
/** A formula with this many nodes for each row could fit anything. */
const NODES_PER_ROW = 2;
/** However many rows there are, a node must remove this share of the error. */
const LEAST_SHARE_FOR_A_NODE = 0.001;

export interface RowCounts {
  readonly training: number;
  readonly validation: number;
  /** In a large table, the search sees only this many of the training rows. */
  readonly searched: number;
}

/**
 * The formula with the least error on the held-out and training rows together, once its nodes are paid for.
 * @param span From the target's least value to its greatest.
 */
export function chosenFrom(front: readonly Candidate[], rows: RowCounts, span: number): Candidate {
  // As in the corrected Akaike criterion, nodes grow dearer as they use the rows up.
  const spareRows = (size: number): number => Math.max(0, rows.training + rows.validation - size / NODES_PER_ROW);
  const price = (size: number): number => size * Math.max(PRICE_OF_A_NODE / spareRows(size), LEAST_SHARE_FOR_A_NODE);
  const heldOut = (HELD_OUT_WEIGHT * rows.validation) / (HELD_OUT_WEIGHT * rows.validation + rows.training);
  const share = ({ rmse }: Score): number => (rmse / span) * (rmse / span);
  const costs = front.map(({ size, training, validation = training }) => {
    const error = heldOut * share(validation) + (1 - heldOut) * share(training);
    return applied(logarithm, error + EXACT) + price(size);
  });
  return front[costs.reduce((best, cost, place) => (cost < costs[best] ? place : best), 0)];
}
