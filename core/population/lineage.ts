import type { Forest, Node } from "../program/forest.ts";
import { HARD_LIMITS } from "../program/limits.ts";
import type { Population } from "./population.ts";

/** Which kinds of descent a run follows. Neither changes what it finds. */
export interface Lineage {
  readonly ancestors: boolean;
  readonly tags: boolean;
}

/**
 * Marks the first `count` individuals of generation 0 as the founders from `firstFounder` on: each is its own ancestor,
 * and each of its nodes gets a tag that no other node of the run has.
 */
export function asFounders(population: Population, count: number, firstFounder: number, lineage: Lineage): Population {
  const { forest, roots } = population;
  return {
    ...population,
    roots: lineage.tags
      ? roots.map((root, place) => (place < count ? tagged(forest, root, firstFounder + place) : root))
      : roots,
    ancestors: lineage.ancestors ? roots.map((_, place) => firstFounder + place) : undefined,
  };
}

function tagged(forest: Forest, root: Node, founder: number): Node {
  let lastTag = founder * HARD_LIMITS.maxSize;
  const copy = (node: Node): Node => {
    const tag = ++lastTag;
    if (forest.symbol(node) === forest.primitives.constant) return forest.addConstant(forest.value(node), tag);
    const children = Array.from({ length: forest.arity(node) }, (_, slot) => copy(forest.child(node, slot)));
    return forest.add(forest.symbol(node), children, tag);
  };
  return copy(root);
}
