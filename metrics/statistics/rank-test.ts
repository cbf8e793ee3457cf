import { ranks } from "../../core/ranks.ts";
import { normalTails, Z_95 } from "./distributions.ts";
import type { Estimate } from "./estimates.ts";

export interface RankTest {
  /** Two-sided. NaN if a sample is empty or all values are equal. */
  readonly p: number;
  /**
   * Vargha and Delaney's A: the chance that a value of the first sample exceeds one of the second, a tie counting
   * half. Its interval uses the test's own variance, so it leaves out ½ exactly when p is below 0.05.
   */
  readonly effect: Estimate;
}

/** Mann and Whitney's U test, by the normal approximation with corrections for ties and continuity. NaN is left out. */
export function mannWhitney(first: ArrayLike<number>, second: ArrayLike<number>): RankTest {
  const [xs, ys] = [first, second].map((sample) => Array.from(sample).filter((value) => !Number.isNaN(value)));
  const ranked = ranks([...xs, ...ys]);
  const total = ranked.length;
  const pairs = xs.length * ys.length;
  const u = xs.reduce((sum, _, index) => sum + ranked[index], 0) - (xs.length * (xs.length + 1)) / 2;
  const squares = ranked.reduce((sum, rank) => sum + (rank - (total + 1) / 2) ** 2, 0);
  const sd = Math.sqrt((pairs * squares) / (total * (total - 1))) || Number.NaN;
  const margin = Z_95 * sd + 0.5;
  return {
    p: normalTails(Math.max(Math.abs(u - pairs / 2) - 0.5, 0) / sd),
    effect: { value: u / pairs, low: Math.max((u - margin) / pairs, 0), high: Math.min((u + margin) / pairs, 1) },
  };
}

/** Holm's correction of several tests' p-values. One that is NaN stays so, and is not counted. */
export function holm(ps: readonly number[]): number[] {
  const order = [...ps.keys()].filter((test) => !Number.isNaN(ps[test])).sort((a, b) => ps[a] - ps[b]);
  const corrected = [...ps];
  let floor = 0;
  for (const [place, test] of order.entries()) {
    floor = Math.max(floor, Math.min(ps[test] * (order.length - place), 1));
    corrected[test] = floor;
  }
  return corrected;
}
