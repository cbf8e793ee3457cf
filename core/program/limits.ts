import type { Forest, Node } from "./forest.ts";
import { expansionFault } from "./trees/calls.ts";
import { isWellTyped } from "./typing.ts";

export interface Limits {
  readonly maxDepth: number;
  readonly maxSize: number;
}

/** No setting, text or message may go past these. */
export const HARD_LIMITS: Limits = { maxDepth: 500, maxSize: 1_000_000 };

export function withinLimits(forest: Forest, root: Node, { maxDepth, maxSize }: Limits): boolean {
  return forest.depth(root) <= maxDepth && forest.size(root) <= maxSize;
}

/** Whether a program may join a population: within the limits, also with its calls expanded, and well typed. */
export function admissible(forest: Forest, root: Node, limits: Limits): boolean {
  return withinLimits(forest, root, limits) && isWellTyped(forest, root) && !expansionFault(forest, root);
}
