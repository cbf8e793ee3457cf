import { applied, type Operator } from "./kernel/kernel.ts";

export type Interval = readonly [low: number, high: number];

export const UNBOUNDED: Interval = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];

/** A few units in the last place: what the kernel's functions, or another language's, may be off by. */
const SLACK = 1e-15;

export function hull(a: number, b: number, c: number, d: number): Interval {
  return [Math.min(a, b, c, d), Math.max(a, b, c, d)];
}

/** The bounds of a function that never falls. */
export function rising(operator: Operator, [from, to]: Interval): Interval {
  return widened(applied(operator, from), applied(operator, to));
}

/** The bounds of a sine wave whose crest lies at this share of a turn. */
export function wave(operator: Operator, crest: number, [from, to]: Interval): Interval {
  const doubt = 1e-12 * (Math.abs(from) + Math.abs(to));
  const passes = (turn: number): boolean =>
    Math.floor(to / (2 * Math.PI) - turn + doubt) >= from / (2 * Math.PI) - turn - doubt;
  const ends = [applied(operator, from), applied(operator, to)];
  const [low, high] = widened(Math.min(...ends), Math.max(...ends));
  return [passes(crest + 0.5) ? -1 : Math.max(-1, low), passes(crest) ? 1 : Math.min(1, high)];
}

export function widened(low: number, high: number, slack = SLACK): Interval {
  return [low - slack * Math.abs(low), high + slack * Math.abs(high)];
}
