/** Insertion finishes a bucket of this many sooner than another round would. */
const FEW = 16;
/** Values that still crowd into one bucket after this many rounds are far from even, and are left to comparisons. */
const ROUNDS = 4;

/**
 * Sorts numbers that are not NaN, in place. A comparison sort mispredicts every other branch, so they are first dealt
 * into as many buckets as there are numbers, evenly over their range. That also settles equal values at once.
 */
export function sortNumbers(values: Float64Array): void {
  const { length } = values;
  const [spare, ends] = length <= KEPT ? kept : workspace(length);
  deal(values, spare, ends, 0, length, 0);
  for (let next = 1; next < length; next++) {
    const value = values[next];
    let place = next;
    for (; place > 0 && values[place - 1] > value; place--) values[place] = values[place - 1];
    values[place] = value;
  }
}

const workspace = (length: number): [Float64Array, Int32Array] => [
  new Float64Array(length),
  new Int32Array(ROUNDS * length),
];

/** Allocating would cost about as much as sorting so few. */
const KEPT = 4096;
const kept = workspace(KEPT);

/** Leaves each number of a stretch within `FEW` places of where it belongs. */
function deal(
  values: Float64Array,
  spare: Float64Array,
  ends: Int32Array,
  from: number,
  to: number,
  round: number,
): void {
  let least = values[from];
  let most = least;
  for (let index = from; index < to; index++) {
    const value = values[index];
    spare[index] = value;
    if (value < least) least = value;
    if (value > most) most = value;
  }
  if (to - from <= FEW || least === most) return;
  const scale = (to - from - 1) / (most - least);
  if (round === ROUNDS || !(scale > 0 && scale < Number.POSITIVE_INFINITY)) {
    values.subarray(from, to).sort();
    return;
  }
  const first = round * values.length;
  const last = first + to - from;
  ends.fill(0, first, last);
  for (let index = from; index < to; index++) ends[first + (((spare[index] - least) * scale) | 0)]++;
  for (let bucket = first, start = from; bucket < last; bucket++) {
    const count = ends[bucket];
    ends[bucket] = start;
    start += count;
  }
  for (let index = from; index < to; index++)
    values[ends[first + (((spare[index] - least) * scale) | 0)]++] = spare[index];
  for (let bucket = first, start = from; bucket < last; start = ends[bucket++]) {
    if (ends[bucket] - start > FEW) deal(values, spare, ends, start, ends[bucket], round + 1);
  }
}
