import type { Node } from "../../core/program/forest.ts";

/** A subtree to a whole power other than 0. */
export interface Factor {
  readonly base: Node;
  readonly power: number;
}

/** A product. With no factors, it is a constant. */
export interface Term {
  readonly coefficient: number;
  readonly factors: readonly Factor[];
}

/** A formula in normal form: no two terms have the same factors, and no coefficient is 0. */
export type Sum = readonly Term[];

export const constant = (value: number): Sum => (value === 0 ? [] : [{ coefficient: value, factors: [] }]);
export const hasValue = (sum: Sum): boolean => sum.every(({ coefficient }) => Number.isFinite(coefficient));

export function scaled(sum: Sum, scale: number): Sum {
  if (scale === 1) return sum;
  return sum
    .map(({ coefficient, factors }) => ({ coefficient: coefficient * scale, factors }))
    .filter(({ coefficient }) => coefficient !== 0);
}
