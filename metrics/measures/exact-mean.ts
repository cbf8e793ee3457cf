/**
 * A sum of non-negative numbers below 2²², and their count. Each number is cut into whole digits of 30 bits, whose sums
 * are exact for any population, so merging does not depend on the order. Only what lies below 2⁻⁷⁰ is dropped.
 */
export type ExactMean = readonly [count: number, high: number, middle: number, low: number];

const HIGH = 2 ** 10;
const DIGIT = 2 ** 30;

export function exactMeanOf(numbers: Float64Array): ExactMean {
  let [highs, middles, lows] = [0, 0, 0];
  for (let index = 0; index < numbers.length; index++) {
    const high = numbers[index] * HIGH;
    const middle = (high - Math.floor(high)) * DIGIT;
    highs += Math.floor(high);
    middles += Math.floor(middle);
    lows += Math.floor((middle - Math.floor(middle)) * DIGIT);
  }
  return [numbers.length, highs, middles, lows];
}

export function mergeExactMeans(a: ExactMean, b: ExactMean): ExactMean {
  return [a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]];
}

export function exactMeanValue([count, high, middle, low]: ExactMean): number {
  return (high + (middle + low / DIGIT) / DIGIT) / HIGH / count;
}
