import { isData } from "../../core/parts/plain-data.ts";
import type { Breeding } from "../../core/population/breeding.ts";
import { type Forest, type Node, STALE_NODE } from "../../core/program/forest.ts";

/** A kept node goes stale at a compaction, so that is when to look. Looking costs as much as the parents are large. */
const CALLS_CHECKED = 64;

/**
 * Holds operators of the user's own to making children of their parents' subtrees and of nodes built in that call.
 * A node kept from an earlier call would silently be another subtree, and which one would depend on the placement.
 */
export function withoutStaleNodes(breeding: Breeding): Breeding {
  const { crossover, mutation } = breeding;
  return {
    ...breeding,
    crossover: isData(crossover)
      ? crossover
      : (forest, limits) => {
          const [cross, check] = [crossover(forest, limits), checker(forest, "crossover")];
          return (random, left, right) => check([left, right], () => cross(random, left, right));
        },
    mutation: isData(mutation)
      ? mutation
      : (forest, limits) => {
          const [mutate, check] = [mutation(forest, limits), checker(forest, "mutation")];
          return (random, parent) => check([parent], () => [mutate(random, parent)])[0];
        },
  };
}

function checker(
  forest: Forest,
  operator: string,
): <Children extends Node[]>(parents: Node[], make: () => Children) => Children {
  let compactions = 0;
  let callsLeft = 0;
  const addChildren = (node: Node, nodes: Set<Node>): void => {
    for (let slot = 0; slot < forest.arity(node); slot++) nodes.add(forest.child(node, slot));
  };
  return (parents, make) => {
    if (forest.compactions > compactions) [compactions, callsLeft] = [forest.compactions, CALLS_CHECKED];
    if (callsLeft-- <= 0) return make();
    const built = new Set<Node>();
    forest.built = built;
    const children = make();
    forest.built = undefined;
    const inherited = new Set(parents);
    for (const node of inherited) addChildren(node, inherited);
    const used = new Set(children);
    for (const node of used) {
      if (inherited.has(node)) continue;
      if (!built.has(node))
        throw new RangeError(
          `the ${operator} used a node that is in neither parent and that it did not build; ${STALE_NODE}`,
        );
      addChildren(node, used);
    }
    return children;
  };
}
