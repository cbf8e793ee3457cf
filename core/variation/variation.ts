import { probability } from "../parts/options.ts";
import type { Forest, Node } from "../program/forest.ts";
import type { Limits } from "../program/limits.ts";
import type { Random } from "../random.ts";
import type { Cursor } from "./cursor.ts";

/**
 * Set up once for each actor, then called for each mating. The first child has `left`'s root, the second `right`'s.
 * The engine replaces a child that is past the limits or ill typed with that parent, and does not retry.
 */
export type Crossover = (forest: Forest, limits: Limits) => (random: Random, left: Node, right: Node) => [Node, Node];

/** Set up once for each actor. The engine replaces a child that is past the limits or ill typed with its parent. */
export type Mutation = (forest: Forest, limits: Limits) => (random: Random, parent: Node) => Node;

/** The chance that a point is a function, not a terminal. */
export const functionBias = probability.default(0.9);

/** How often a crossover draws its first point when the other parent has nothing that fits there. */
export const POINT_DRAWS = 10;

/** Grafts at a point of `parent`, but gives `parent` itself in place of a child that would be past the limits. */
export function grafter(forest: Forest, limits: Limits): (parent: Node, point: Cursor, subtree: Node) => Node {
  const { maxSize, maxDepth: deepest } = limits;
  // The root of several trees lies above every point, but adds nothing to a depth.
  const maxDepth = deepest + (forest.primitives.layout ? 1 : 0);
  return (parent, point, subtree) =>
    (point.level > 0 ? point.level + forest.depth(subtree) > maxDepth : forest.depth(subtree) > deepest) ||
    forest.size(parent) - forest.size(point.node) + forest.size(subtree) > maxSize
      ? parent
      : point.graft(subtree);
}
