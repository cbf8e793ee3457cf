/** A value for each case. Numbers and Booleans are stored unboxed, out of the garbage collector's way. */
export type CaseValues = Float64Array | Uint8Array | unknown[];

/** Gives a column, as long as the sample, to write numbers or Booleans in. */
export interface ColumnSource {
  numbers(): Float64Array;
  booleans(): Uint8Array;
}

/** A problem's primitives and its error, on some of its cases. None of them may change a column that it is given. */
export interface SampleEvaluator {
  /** What a terminal gives, or a function of these arguments. */
  apply(symbol: number, args: readonly CaseValues[]): CaseValues;
  /** The errors of a program that gives these outputs. It throws if they cannot be had at once. */
  errors(outputs: CaseValues): Float64Array;
  /** What the cases hold, field by field. One of them may be the outputs that they want. */
  fields?(): unknown[][];
}

/** For a problem whose primitives are pure, so that each subtree has a value of its own on each case. */
export interface Subtrees {
  readonly caseCount: number;
  /** @param places Those of the sample, among all the cases. */
  on(places: Int32Array, spare: ColumnSource): SampleEvaluator;
}
