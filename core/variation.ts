import { z } from "zod";
import { Cursor } from "./cursor.ts";
import type { Forest, Node } from "./forest.ts";
import type { Limits } from "./limits.ts";
import { probability, wholeNumber } from "./options.ts";
import { definePart } from "./part.ts";
import type { Random } from "./random.ts";
import { grownTree } from "./random-trees.ts";

/**
 * Set up once for each actor, then called for each mating. The first child has `left`'s root, the second `right`'s.
 * The engine replaces a child that is past the limits with that parent, and does not retry.
 */
export type Crossover = (forest: Forest, limits: Limits) => (random: Random, left: Node, right: Node) => [Node, Node];

/** Set up once for each actor. The engine replaces a child that is past the limits with its parent. */
export type Mutation = (forest: Forest, limits: Limits) => (random: Random, parent: Node) => Node;

/** The chance that a point is a function, not a terminal. */
const functionBias = probability.default(0.9);

/** Koza's crossover: the parents swap the subtrees at one pair of points. */
export const subtreeCrossover = definePart(
  "subtreeCrossover",
  z.strictObject({ functionBias }),
  ({ functionBias }): Crossover =>
    (forest, { maxDepth }) => {
      const inLeft = new Cursor(forest);
      const inRight = new Cursor(forest);
      // A child that the engine would refuse is not worth building.
      const graft = (point: Cursor, subtree: Node, parent: Node): Node =>
        point.level + forest.depth(subtree) > maxDepth ? parent : point.graft(subtree);
      return (random, left, right) => {
        inLeft.toRandomPoint(random, left, functionBias);
        inRight.toRandomPoint(random, right, functionBias);
        return [graft(inLeft, inRight.node, left), graft(inRight, inLeft.node, right)];
      };
    },
);

/** Replaces the subtree at a point with a new one, made by GROW to `depth` (default 4). */
export const subtreeMutation = definePart(
  "subtreeMutation",
  z.strictObject({ functionBias, depth: wholeNumber(1, 12).default(4) }),
  ({ functionBias, depth }): Mutation =>
    (forest) => {
      const point = new Cursor(forest);
      return (random, parent) =>
        point.toRandomPoint(random, parent, functionBias).graft(grownTree(forest, random, depth));
    },
);
