import { ranks } from "../../core/ranks.ts";

/** The pairs in which neither value is NaN. */
export function definedPairs(xs: ArrayLike<number>, ys: ArrayLike<number>): [number[], number[]] {
  const kept = Array.from(xs, (_, pair) => pair).filter((pair) => !Number.isNaN(xs[pair]) && !Number.isNaN(ys[pair]));
  return [kept.map((pair) => xs[pair]), kept.map((pair) => ys[pair])];
}

/**
 * Spearman's rank correlation, with average ranks for ties. A pair that holds NaN is left out.
 * It is NaN, meaning undefined, if either series is constant.
 */
export function spearman(xs: ArrayLike<number>, ys: ArrayLike<number>): number {
  const [xRanks, yRanks] = definedPairs(xs, ys).map(ranks);
  const middle = (xRanks.length + 1) / 2;
  let [xx, yy, xy] = [0, 0, 0];
  for (let pair = 0; pair < xRanks.length; pair++) {
    const x = xRanks[pair] - middle;
    const y = yRanks[pair] - middle;
    xx += x * x;
    yy += y * y;
    xy += x * y;
  }
  return xy / Math.sqrt(xx * yy);
}
