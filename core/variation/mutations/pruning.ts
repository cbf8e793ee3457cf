import { definePart } from "../../parts/part.ts";
import { typeOf } from "../../program/typing.ts";
import { Cursor } from "../cursor.ts";
import { pointsByType, sharedPoints } from "../points.ts";
import { grownTree } from "../random-trees.ts";
import type { Mutation } from "../variation.ts";

/** Replaces a function's subtree with one from inside it, of the same type. The child is smaller wherever it can be. */
export const hoistMutation = definePart({
  role: "mutation",
  name: "hoistMutation",
  description: "Replaces a subtree with one from inside it",
  create: (): Mutation => (forest) => {
    const alike = pointsByType(forest, "all", () => true);
    const hoistable = sharedPoints(forest, "hoistable", (node) => alike(node).count(node) > 1);
    const outer = new Cursor(forest);
    const inner = new Cursor(forest);
    return (random, parent) => {
      if (!hoistable.draw(random, outer, parent)) return parent;
      const candidates = alike(outer.node);
      const rank = 1 + random.int(candidates.count(outer.node) - 1);
      return outer.graft(candidates.descend(inner.toRoot(outer.node), rank).node);
    };
  },
});

/** Replaces a function's subtree with a random terminal of its type. The child is smaller wherever it can be. */
export const shrinkMutation = definePart({
  role: "mutation",
  name: "shrinkMutation",
  description: "Replaces a subtree with a terminal",
  create: (): Mutation => (forest) => {
    const { types, tuple } = forest.primitives;
    const shrinkable = sharedPoints(
      forest,
      "shrinkable",
      (node) => forest.arity(node) > 0 && forest.symbol(node) !== tuple && types.shallowest(typeOf(forest, node)) === 1,
    );
    const point = new Cursor(forest);
    return (random, parent) =>
      shrinkable.draw(random, point, parent)
        ? point.graft(grownTree(forest, random, 1, typeOf(forest, point.node)))
        : parent;
  },
});
