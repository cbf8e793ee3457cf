import { z } from "zod";
import { definePart } from "../../parts/part.ts";
import { NOBODY } from "../../population/breeding.ts";
import { overlapDistance } from "../../program/distances.ts";
import { LazyShuffle } from "../lexicase/lazy-shuffle.ts";
import type { Selection } from "../selection.ts";
import { distanceOption } from "./spacing.ts";

/**
 * Deterministic crowding: everyone is a parent once, paired at random, and a child takes the place of the parent
 * nearer to it unless it is less fit. Of two parents equally near, that is the one that gave its root.
 */
export const crowding = definePart({
  role: "selection",
  name: "crowding",
  description: "A child competes with the parent nearer to it",
  schema: z.strictObject({ distance: distanceOption.default(() => overlapDistance()) }),
  create: ({ distance }): Selection => {
    const selection: Selection = ({ roots }) => {
      const shuffle = new LazyShuffle(roots.length);
      return (random) => {
        if (shuffle.empty) shuffle.gather();
        return shuffle.deal(random);
      };
    };
    const survival: Selection["survival"] = ({ pool: { forest, roots, fitness }, size, rootParents, mates }) => {
      const between = distance(forest);
      const holders = Array.from({ length: size }, (_, place) => place);
      for (let birth = 0; birth < size; birth++) {
        const [child, parent, mate] = [size + birth, rootParents[birth], mates[birth]];
        const takesAfterMate =
          mate !== NOBODY && between(roots[child], roots[mate]) < between(roots[child], roots[parent]);
        const nearer = takesAfterMate ? mate : parent;
        if (fitness[child] <= fitness[holders[nearer]]) holders[nearer] = child;
      }
      return holders;
    };
    return Object.assign(selection, { survival });
  },
});
