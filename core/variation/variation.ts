import { z } from "zod";
import { OptionError } from "../input-error.ts";
import { grouped } from "../numbers.ts";
import { probability, wholeNumber } from "../parts/options.ts";
import { definePart } from "../parts/part.ts";
import type { Forest, Node } from "../program/forest.ts";
import type { Limits } from "../program/limits.ts";
import { typeOf } from "../program/typing.ts";
import type { Random } from "../random.ts";
import { Cursor } from "./cursor.ts";
import { matchingPoint } from "./points.ts";
import { grownTree, meanGrownSize } from "./random-trees.ts";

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
  const { maxDepth, maxSize } = limits;
  return (parent, point, subtree) =>
    point.level + forest.depth(subtree) > maxDepth ||
    forest.size(parent) - forest.size(point.node) + forest.size(subtree) > maxSize
      ? parent
      : point.graft(subtree);
}

/** Koza's crossover: the parents swap the subtrees at one pair of points, which are of one type. */
export const subtreeCrossover = definePart({
  role: "crossover",
  name: "subtreeCrossover",
  description: "The parents swap two subtrees",
  schema: z.strictObject({ functionBias }),
  create:
    ({ functionBias }): Crossover =>
    (forest, limits) => {
      const inLeft = new Cursor(forest);
      const inRight = new Cursor(forest);
      const graft = grafter(forest, limits);
      const toMatch = matchingPoint(forest, functionBias);
      return (random, left, right) => {
        for (let draw = 0; draw < POINT_DRAWS; draw++) {
          inLeft.toRandomPoint(random, left, functionBias);
          if (!toMatch(random, inRight, right, inLeft.node)) continue;
          return [graft(left, inLeft, inRight.node), graft(right, inRight, inLeft.node)];
        }
        return [left, right];
      };
    },
});

/** With wide functions, GROW is exponential in the depth. */
const MOST_MEAN_GROWTH = 10_000;

/** Replaces the subtree at a point with a new one of its type, made by GROW to `depth` (default 4). */
export const subtreeMutation = definePart({
  role: "mutation",
  name: "subtreeMutation",
  description: "Replaces a subtree with a new one",
  schema: z.strictObject({ functionBias, depth: wholeNumber(1, 12).default(4) }),
  create:
    ({ functionBias, depth }): Mutation =>
    (forest, limits) => {
      if (meanGrownSize(forest.primitives.types, depth) > MOST_MEAN_GROWTH) {
        const growth = `new subtrees would average over ${grouped(MOST_MEAN_GROWTH)} nodes`;
        throw new OptionError("subtreeMutation", "depth", `must be less than ${depth} for these primitives: ${growth}`);
      }
      const point = new Cursor(forest);
      const graft = grafter(forest, limits);
      return (random, parent) => {
        point.toRandomPoint(random, parent, functionBias);
        return graft(parent, point, grownTree(forest, random, depth, typeOf(forest, point.node)));
      };
    },
});
