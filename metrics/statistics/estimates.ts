import { Z_95, zForTails } from "./distributions.ts";
import { definedPairs, spearman } from "./spearman.ts";

/** A figure and its 95% confidence interval. Any of the three is NaN where it is undefined. */
export interface Estimate {
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

/** The share of trials that succeeded, with Wilson's interval. */
export function proportion(successes: number, trials: number): Estimate {
  const value = successes / trials;
  const weight = Z_95 * Z_95;
  const centre = (successes + weight / 2) / (trials + weight);
  const margin = (Z_95 * Math.sqrt(successes * (1 - value) + weight / 4)) / (trials + weight);
  return { value, low: value === 0 ? 0 : centre - margin, high: value === 1 ? 1 : centre + margin };
}

/** Spearman's correlation, with Fisher's interval and Bonett and Wright's standard error. That needs four pairs. */
export function rankCorrelation(xs: ArrayLike<number>, ys: ArrayLike<number>): Estimate {
  const value = spearman(xs, ys);
  const pairs = definedPairs(xs, ys)[0].length;
  // Fisher's transform is infinite at ±1, which would call a few pairs that happen to agree a certainty.
  const nearest = 1 - 12 / (pairs * (pairs * pairs - 1));
  const centre = Math.atanh(Math.abs(value) === 1 ? value * nearest : value);
  const margin = pairs > 3 ? Z_95 * Math.sqrt((1 + (value * value) / 2) / (pairs - 3)) : Number.NaN;
  return {
    value,
    low: Math.min(value, Math.tanh(centre - margin)),
    high: Math.max(value, Math.tanh(centre + margin)),
  };
}

/** A correlation's interval, widened by Bonferroni's rule so that 95% holds for this many of them at once. */
export function amongMany({ value, low, high }: Estimate, comparisons: number): Estimate {
  const z = zForTails(0.05 / comparisons);
  const [from, to] = [Math.atanh(low), Math.atanh(high)];
  const extra = ((to - from) / 2) * (z / Z_95 - 1);
  return Number.isFinite(extra)
    ? { value, low: Math.tanh(from - extra), high: Math.tanh(to + extra) }
    : { value, low, high };
}
