import { Forest } from "./program/forest.ts";
import type { PrimitiveSet } from "./program/primitives.ts";
import type { Program } from "./program/program.ts";

/** The most entries in any list of a portrait. */
export const PORTRAIT_LIMIT = 20_000;
const MOST_SQUARES = 2048;

/** A walk on a grid whose cells are numbered row by row. */
export interface PathPortrait {
  readonly kind: "path";
  readonly caption: string;
  readonly width: number;
  readonly height: number;
  /** The cells visited, in order. */
  readonly path: readonly number[];
  /** The cells that it should have reached, and did or did not. */
  readonly found: readonly number[];
  readonly missed: readonly number[];
}

export type Point = readonly [x: number, y: number];

/** Points and a line on one pair of axes. */
export interface CurvePortrait {
  readonly kind: "curve";
  readonly caption: string;
  readonly xLabel: string;
  readonly yLabel: string;
  readonly points: readonly Point[];
  /** By ascending x. It is broken where y is not finite. */
  readonly line: readonly Point[];
}

/** Fitness cases in order, as squares. */
export interface CasesPortrait {
  readonly kind: "cases";
  readonly caption: string;
  /** From 0 for a square whose cases are solved to 1 for the worst. */
  readonly errors: readonly number[];
  readonly casesPerSquare: number;
  /** For a truth table: the inputs, whose settings are the bits of a case's number, highest first. */
  readonly inputs?: readonly string[];
}

/** What a program does, as plain data that the dashboard can draw. */
export type Portrait = PathPortrait | CurvePortrait | CasesPortrait;

/** A forest that holds only this program. */
export function planted(primitives: PrimitiveSet, program: Program): { forest: Forest; roots: Int32Array } {
  const forest = new Forest(primitives);
  return { forest, roots: Int32Array.of(program.addTo(forest)) };
}

export function casesPortrait(errors: Float64Array): CasesPortrait {
  const casesPerSquare = Math.max(1, Math.ceil(errors.length / MOST_SQUARES));
  const sums = new Float64Array(Math.ceil(errors.length / casesPerSquare));
  let [missed, worst] = [0, 0];
  for (const error of errors) if (error > worst && Number.isFinite(error)) worst = error;
  for (let index = 0; index < errors.length; index++) {
    if (errors[index] === 0) continue;
    missed++;
    sums[Math.floor(index / casesPerSquare)] += Number.isFinite(errors[index]) ? errors[index] / worst : 1;
  }
  return {
    kind: "cases",
    caption: `It misses ${missed} of ${errors.length} cases.`,
    // Rounded up, so that no miss is lost.
    errors: Array.from(sums, (sum) => Math.ceil((100 * sum) / casesPerSquare) / 100),
    casesPerSquare,
  };
}
