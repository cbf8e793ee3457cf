import type { Formula } from "../formula.ts";
import type { LossName } from "../tuning/loss.ts";

export interface Score {
  /** NaN if the target is the same in all the rows. */
  readonly r2: number;
  readonly rmse: number;
  /** Under the relative loss: the root mean square of the misses, each as a share of its target. */
  readonly relativeError?: number;
  /** Under the logistic loss: the share of rows on the right side of one half. */
  readonly accuracy?: number;
}

/** A number in a formula. */
export interface Constant {
  readonly value: number;
  /** Infinite if the rows cannot tell it apart from the formula's other numbers. */
  readonly standardError: number;
  /** If it is exactly such a number as `1/3` or `1/(4π)`. */
  readonly form?: string;
}

export interface Candidate {
  readonly formula: Formula;
  readonly size: number;
  readonly training: Score;
  /** Missing for a table too small to hold rows out. */
  readonly validation?: Score;
  /** On the rows of the option `test`. */
  readonly test?: Score;
  /** Those that were fitted, in the order in which the formula is written. */
  readonly constants?: readonly Constant[];
}

export interface RowCounts {
  readonly training: number;
  readonly validation: number;
  /** In a large table, the search sees only this many of the training rows. */
  readonly searched: number;
}

/**
 * Gives the means to score predictions for all of a table on some of its rows.
 * @param scales The roots of the weights that the user gave.
 */
export function scorerOn(
  { target, scales }: { readonly target: Float64Array; readonly scales?: Float64Array },
  rows: Uint32Array,
  loss: LossName,
): (predictions: Float64Array) => Score {
  const ordered = rows.toSorted();
  const total = (summand: (row: number) => number): number => {
    let sum = 0;
    for (const row of ordered) sum += scales ? scales[row] * scales[row] * summand(row) : summand(row);
    return sum;
  };
  const squares = (miss: (row: number) => number): number => total((row) => miss(row) * miss(row));
  const weight = total(() => 1);
  const mean = total((row) => target[row]) / weight;
  const variation = squares((row) => target[row] - mean);
  const varies = ordered.some((row) => target[row] !== target[ordered[0]]);
  return (predictions) => {
    const error = squares((row) => target[row] - predictions[row]);
    const score = { r2: varies ? 1 - error / variation : Number.NaN, rmse: Math.sqrt(error / weight) };
    if (loss === "relative")
      return { ...score, relativeError: Math.sqrt(squares((row) => predictions[row] / target[row] - 1) / weight) };
    if (loss !== "logistic") return score;
    return { ...score, accuracy: total((row) => Number(Number(predictions[row] > 0.5) === target[row])) / weight };
  };
}
