/** An error under this share of the target's variation is rounding: the formula is exact. */
export const EXACT = 1e-14;

export interface WeightedRows {
  /** One column for each input. */
  readonly inputs: readonly Float64Array[];
  readonly target: Float64Array;
  /** What each row's miss is multiplied by: the root of its weight. @default 1 */
  readonly scales?: Float64Array;
}

/** Rows to tune on. */
export interface Sample extends WeightedRows {
  readonly mean: number;
  /** The target less its mean, which keeps the sums exact when it lies far from 0, times the scales. */
  readonly deviations: Float64Array;
  readonly scaledTarget: Float64Array;
  /** The deviations' summed squares. */
  readonly variation: number;
}

export function sampleOf({ inputs, target, scales }: WeightedRows): Sample {
  let [total, weight, variation] = [0, 0, 0];
  for (let row = 0; row < target.length; row++) {
    const own = scales ? scales[row] * scales[row] : 1;
    total += own * target[row];
    weight += own;
  }
  const mean = total / weight;
  const deviations = new Float64Array(target.length);
  for (let row = 0; row < target.length; row++) {
    deviations[row] = (scales ? scales[row] : 1) * (target[row] - mean);
    variation += deviations[row] * deviations[row];
  }
  const scaledTarget = scales ? target.map((value, row) => value * scales[row]) : target;
  return { inputs, target, scales, mean, deviations, scaledTarget, variation };
}

export function gathered(column: Float64Array, rows: Uint32Array): Float64Array {
  const values = new Float64Array(rows.length);
  for (let index = 0; index < rows.length; index++) values[index] = column[rows[index]];
  return values;
}

export function someRows({ inputs, target, scales }: WeightedRows, rows: Uint32Array): Sample {
  const part = (column: Float64Array): Float64Array => gathered(column, rows);
  return sampleOf({ inputs: inputs.map(part), target: part(target), scales: scales && part(scales) });
}
