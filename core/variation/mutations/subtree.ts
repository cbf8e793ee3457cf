import { z } from "zod";
import { definePart } from "../../parts/part.ts";
import { typeOf } from "../../program/typing.ts";
import { Cursor } from "../cursor.ts";
import { checkGrowth, grownDepth, grownTree } from "../random-trees.ts";
import { functionBias, grafter, type Mutation } from "../variation.ts";

/** Replaces the subtree at a point with a new one of its type, made by GROW to `depth` (default 4). */
export const subtreeMutation = definePart({
  role: "mutation",
  name: "subtreeMutation",
  description: "Replaces a subtree with a new one",
  schema: z.strictObject({ functionBias, depth: grownDepth.default(4) }),
  create:
    ({ functionBias, depth }): Mutation =>
    (forest, limits) => {
      checkGrowth("subtreeMutation", forest.primitives.types, depth);
      const point = new Cursor(forest);
      const graft = grafter(forest, limits);
      return (random, parent) => {
        point.toRandomPoint(random, parent, functionBias);
        return graft(parent, point, grownTree(forest, random, depth, typeOf(forest, point.node)));
      };
    },
});
