import type { Interval } from "../../problems/regression/interval.ts";

/** A column this many spans away from 0 is also offered as its distance from an origin. */
const FAR = 20;
/** Further out, it is offered only so: every function of it is then a straight line. */
const VERY_FAR = 1e4;

/** A column as the search sees it: one of the table's, less an origin. */
export interface Shifted {
  readonly input: number;
  readonly origin: number;
}

/** The columns to search, such as Unix time counted from a round moment at or before the first row. */
export function shiftedColumns(ranges: readonly Interval[]): Shifted[] {
  return ranges.flatMap(([low, high], input) => {
    const span = high - low;
    const distance = span > 0 ? Math.max(low, -high) / span : 0;
    const own = distance > VERY_FAR ? [] : [{ input, origin: 0 }];
    return distance > FAR ? [...own, { input, origin: roundestIn(low - span / 2, low) }] : own;
  });
}

function roundestIn(low: number, high: number): number {
  for (let digits = 1; digits < 17; digits++) {
    const near = [high, (low + high) / 2].map((value) => Number(value.toPrecision(digits)));
    const found = near.find((value) => value >= low && value <= high);
    if (found !== undefined) return found;
  }
  return high;
}
