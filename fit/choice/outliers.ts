/** In standard deviations of the other rows. */
const FAR = 6;
const MOST_SHARE = 0.1;
const FEWEST_ROWS = 8;
/** The nearest outlier is this many times as far out as the furthest other row, so a heavy tail has none. */
const GAP = 2;
/** On each side, in the order of the predictions. */
const NEIGHBOURS = 6;
/** A normal variable's magnitude is under this many standard deviations in `QUANTILE` of all cases. */
const [QUANTILE, NORMAL_QUANTILE] = [0.8, 1.28];

/** The standard deviation that the misses would have without their outliers. */
export function robustSpread(misses: Float64Array): number {
  return misses.map(Math.abs).sort()[Math.floor(QUANTILE * (misses.length - 1))] / NORMAL_QUANTILE;
}

/** Rows whose targets stand far from all others, whatever the inputs. They may yet be the top of a steep law. */
export function extremesAmong(target: Float64Array): number[] {
  const median = target.toSorted()[target.length >> 1];
  return outliersAmong(
    target.map((value) => value - median),
    new Float64Array(target.length),
    0,
  );
}

/**
 * The few rows, in ascending order, that miss by far more than all the others, and than those of like predictions.
 * @param negligible No miss under this counts.
 */
export function outliersAmong(misses: Float64Array, predictions: Float64Array, negligible: number): number[] {
  const rows = misses.length;
  if (rows < FEWEST_ROWS) return [];
  const sizes = misses.map(Math.abs);
  const far = Math.max(FAR * (1 + FEWEST_ROWS / rows) * robustSpread(misses), negligible);
  if (!sizes.some((size) => size > far)) return [];
  const descending = sizes.toSorted().reverse();
  let count = Math.max(1, Math.floor(MOST_SHARE * rows));
  while (count > 0 && !(descending[count - 1] > Math.max(far, GAP * descending[count]))) count--;
  if (count === 0) return [];
  const order = Uint32Array.from(sizes.keys()).sort((a, b) => predictions[a] - predictions[b] || a - b);
  const found: number[] = [];
  for (const [rank, row] of order.entries()) {
    if (sizes[row] < descending[count - 1]) continue;
    const from = Math.max(0, Math.min(rank - NEIGHBOURS, rows - 2 * NEIGHBOURS - 1));
    const around = Float64Array.from(order.subarray(from, from + 2 * NEIGHBOURS + 1), (other) => sizes[other]).sort();
    if (sizes[row] > 2 * FAR * around[around.length >> 1]) found.push(row);
  }
  return found.sort((a, b) => a - b);
}
