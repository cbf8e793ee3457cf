import { log } from "../../core/math.ts";

/** How often each value occurs, by ascending value. Merging tallies is exact, however the population was divided. */
export interface Tally {
  readonly values: Float64Array;
  readonly counts: Int32Array;
}

/** Tallies numbers. NaN is counted as `Infinity`, the class of the invalid. */
export function tally(numbers: Float64Array): Tally {
  return tallyInPlace(new Float64Array(numbers));
}

/** Tallies one number for each program. */
export function tallyBy(roots: Int32Array, numberOf: (root: number) => number): Tally {
  const numbers = new Float64Array(roots.length);
  for (let index = 0; index < roots.length; index++) numbers[index] = numberOf(roots[index]);
  return tallyInPlace(numbers);
}

/** Uses the numbers up. */
export function tallyInPlace(values: Float64Array): Tally {
  let negatives = 0;
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (value < 0) negatives++;
    else if (!(value > 0)) values[index] = value === 0 ? 0 : Number.POSITIVE_INFINITY;
  }
  // Read as integers, doubles sort twice as fast, and into the same order but for the negative ones.
  new BigInt64Array(values.buffer, values.byteOffset, values.length).sort();
  if (negatives > 1) values.subarray(0, negatives).reverse();
  const counts = new Int32Array(values.length);
  let length = 0;
  for (let first = 0, end = 0; first < values.length; first = end) {
    while (end < values.length && values[end] === values[first]) end++;
    values[length] = values[first];
    counts[length++] = end - first;
  }
  // A view takes its whole buffer along when it travels.
  return { values: values.slice(0, length), counts: counts.slice(0, length) };
}

export function mergeTallies(a: Tally, b: Tally): Tally {
  const values = new Float64Array(a.values.length + b.values.length);
  const counts = new Int32Array(values.length);
  let length = 0;
  for (let inA = 0, inB = 0; inA < a.values.length || inB < b.values.length; length++) {
    const takeA = inB === b.values.length || (inA < a.values.length && a.values[inA] <= b.values[inB]);
    const takeB = inA === a.values.length || (inB < b.values.length && b.values[inB] <= a.values[inA]);
    values[length] = takeA ? a.values[inA] : b.values[inB];
    counts[length] = (takeA ? a.counts[inA++] : 0) + (takeB ? b.counts[inB++] : 0);
  }
  return { values: values.subarray(0, length), counts: counts.subarray(0, length) };
}

export function distinct({ values }: Tally): number {
  return values.length;
}

/** −Σ p log p, where p is a class's share of everything tallied. */
export function entropy({ counts }: Tally, { logBase }: { readonly logBase: number }): number {
  let total = 0;
  for (let index = 0; index < counts.length; index++) total += counts[index];
  const term = (count: number): number => (count / total) * log(count / total);
  // In a diverse population most classes have one member.
  const loner = term(1);
  let sum = 0;
  for (let index = 0; index < counts.length; index++) sum -= counts[index] === 1 ? loner : term(counts[index]);
  return sum / log(logBase);
}

/** The mean of the finite values. */
export function mean(tallied: Tally): number {
  const scale = scaleOf(tallied);
  return scale * average(tallied, (value) => value / scale);
}

/** The standard deviation of the finite values, with divisor n. */
export function deviation(tallied: Tally): number {
  const scale = scaleOf(tallied);
  // Measured from one of the values, equal values differ from their mean by exactly nothing.
  const origin = (tallied.values.find(Number.isFinite) ?? 0) / scale;
  const centre = average(tallied, (value) => value / scale - origin);
  const variance = average(tallied, (value) => {
    const offset = value / scale - origin - centre;
    return offset * offset;
  });
  return scale * Math.sqrt(variance);
}

const HUGE = 2 ** 600;

/** A power of two by which to divide, exactly, so that sums of squares neither overflow nor vanish. */
function scaleOf({ values }: Tally): number {
  const largest = Math.max(
    Math.abs(values.find(Number.isFinite) ?? 0),
    Math.abs(values.findLast(Number.isFinite) ?? 0),
  );
  if (largest > 1e120) return HUGE;
  return largest < 1e-120 ? 1 / HUGE : 1;
}

function average({ values, counts }: Tally, term: (value: number) => number): number {
  let sum = 0;
  let total = 0;
  for (let index = 0; index < values.length; index++) {
    if (!Number.isFinite(values[index])) continue;
    sum += counts[index] * term(values[index]);
    total += counts[index];
  }
  return sum / total;
}
