import { z } from "zod";
import { definePart } from "../../parts/part.ts";
import { Cursor } from "../cursor.ts";
import { matchingPoint } from "../points.ts";
import { type Crossover, functionBias, grafter, POINT_DRAWS } from "../variation.ts";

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
