import { student95 } from "./distributions.ts";
import type { Estimate } from "./estimates.ts";

/** A sample's finite values in a few figures. Each is NaN where it is undefined. */
export interface Summary {
  readonly count: number;
  /** With Student's interval. */
  readonly mean: Estimate;
  /** The divisor is count − 1. */
  readonly sd: number;
  readonly min: number;
  readonly max: number;
  /** `value` is the median, and `low` and `high` are the quartiles. */
  readonly quartiles: Estimate;
}

/** Leaves out NaN and the infinities, which stand for undefined measures and invalid fitness. */
export function summarize(values: ArrayLike<number>): Summary {
  const sorted = Float64Array.from(values).filter(Number.isFinite).sort();
  const count = sorted.length;
  const [min, low, median, high, max] = [0, 0.25, 0.5, 0.75, 1].map((share) => quantile(sorted, share));

  // A regression's errors reach 1e300, whose squares would overflow. Dividing by a power of two loses nothing.
  const unit = 2 ** Math.min(Math.floor(Math.log2(Math.max(-min, max) || 1)), 1023);
  const mean = min === max ? min / unit : sorted.reduce((sum, value) => sum + value / unit, 0) / count;
  const squares = sorted.reduce((sum, value) => sum + (value / unit - mean) ** 2, 0);
  const sd = count > 1 ? Math.sqrt(squares / (count - 1)) : Number.NaN;
  const margin = (student95(count - 1) * sd) / Math.sqrt(count);
  return {
    count,
    mean: { value: mean * unit, low: (mean - margin) * unit, high: (mean + margin) * unit },
    sd: sd * unit,
    min,
    max,
    quartiles: { value: median, low, high },
  };
}

/** Interpolates between the two nearest values, as R and NumPy do by default. */
function quantile(sorted: Float64Array, share: number): number {
  if (sorted.length === 0) return Number.NaN;
  const place = share * (sorted.length - 1);
  const [below, above] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
  return below === above ? below : below * (1 - (place % 1)) + above * (place % 1);
}
