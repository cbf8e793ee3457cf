import { normalCdf, normalQuantile, tQuantile } from "./stdlib.cjs";

/** The standard normal's 97.5th percentile, which makes a 95% interval. */
export const Z_95 = 1.959963984540054;

/** The chance that a standard normal lies further from 0 than `z`. */
export function normalTails(z: number): number {
  return 2 * normalCdf(-Math.abs(z));
}

/** The distance from 0 past which a standard normal lies with this chance. */
export function zForTails(tails: number): number {
  return -normalQuantile(tails / 2);
}

const known = new Map<number, number>();

/** The 97.5th percentile of Student's t, or NaN without a degree of freedom. */
export function student95(degrees: number): number {
  if (degrees < 1) return Number.NaN;
  if (!known.has(degrees)) known.set(degrees, tQuantile(0.975, degrees));
  return known.get(degrees) as number;
}
