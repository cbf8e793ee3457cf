import type { Random } from "../random.ts";
import { LazyShuffle } from "../selection/lexicase/lazy-shuffle.ts";

/** The places of `size` out of `count`, drawn uniformly, ascending. */
export function randomSample(count: number, size: number, random: Random): Int32Array {
  const shuffle = new LazyShuffle(count);
  return Int32Array.from({ length: size }, () => shuffle.deal(random)).sort();
}

/**
 * Boldi et al.'s informed down-sampling. Two cases are as far apart as the number of programs that pass only one of
 * them, and the sample is a farthest-first traversal, with ties drawn at random.
 * @param errors Of a few programs, on all the cases. Where none solves a case, those that do best on it pass.
 */
export function informedSample(errors: readonly Float64Array[], size: number, random: Random): Int32Array {
  const count = errors[0].length;
  const passes = errors.map(() => new Uint8Array(count));
  for (let index = 0; index < count; index++) {
    const column = errors.map((row) => row[index]);
    const [least, most] = [Math.min(...column), Math.max(...column)];
    for (const [program, error] of column.entries())
      passes[program][index] = Number(error === least && (least === 0 || least < most));
  }
  const shuffle = new LazyShuffle(count);
  const order = Int32Array.from({ length: count }, () => shuffle.deal(random));
  const nearest = new Int32Array(count).fill(errors.length + 1);
  const sample: number[] = [];
  while (sample.length < size) {
    const next = order.reduce((farthest, index) => (nearest[index] > nearest[farthest] ? index : farthest));
    if (nearest[next] <= 0) break;
    sample.push(next);
    for (let index = 0; index < count; index++) {
      let distance = 0;
      for (const row of passes) distance += row[index] ^ row[next];
      nearest[index] = Math.min(nearest[index], distance);
    }
  }
  // Every case left is like one that was taken, so any will do.
  const taken = new Set(sample);
  return Int32Array.from([...sample, ...order.filter((index) => !taken.has(index))].slice(0, size)).sort();
}
