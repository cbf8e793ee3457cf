import { definePart } from "../../parts/part.ts";
import type { Node } from "../../program/forest.ts";
import { typeOf } from "../../program/typing.ts";
import { Cursor } from "../cursor.ts";
import { type Crossover, grafter } from "../variation.ts";

/**
 * Poli and Langdon's crossover: the parents swap the subtrees at one position of their common region, which reaches
 * down from the root as far as their arities agree. The position is uniform among those of one type, the root excepted.
 */
export const onePointCrossover = definePart({
  role: "crossover",
  name: "onePointCrossover",
  description: "The parents swap the subtrees at one common position",
  create: (): Crossover => (forest, limits) => {
    const inLeft = new Cursor(forest);
    const inRight = new Cursor(forest);
    const graft = grafter(forest, limits);
    const swappable = (a: Node, b: Node): boolean => typeOf(forest, a) === typeOf(forest, b);

    function commonPoints(a: Node, b: Node): number {
      let count = Number(swappable(a, b));
      if (forest.arity(a) !== forest.arity(b)) return count;
      for (let slot = 0; slot < forest.arity(a); slot++)
        count += commonPoints(forest.child(a, slot), forest.child(b, slot));
      return count;
    }

    /** Moves both cursors down to the common point that has `rank` others before it in prefix order. */
    function descend(rank: number): void {
      let ahead = rank;
      if (swappable(inLeft.node, inRight.node) && ahead-- === 0) return;
      let slot = 0;
      for (; ; slot++) {
        const within = commonPoints(forest.child(inLeft.node, slot), forest.child(inRight.node, slot));
        if (ahead < within) break;
        ahead -= within;
      }
      inLeft.toChild(slot);
      inRight.toChild(slot);
      descend(ahead);
    }

    return (random, left, right) => {
      const belowRoot = commonPoints(left, right) - 1;
      if (belowRoot <= 0) return [left, right];
      inLeft.toRoot(left);
      inRight.toRoot(right);
      descend(1 + random.int(belowRoot));
      return [graft(left, inLeft, inRight.node), graft(right, inRight, inLeft.node)];
    };
  },
});
