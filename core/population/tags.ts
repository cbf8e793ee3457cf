import type { Forest, Node } from "../program/forest.ts";
import { HARD_LIMITS } from "../program/limits.ts";

/** A founder's program again, each of its nodes with a tag that no other node of the run has. */
export function tagged(forest: Forest, root: Node, founder: number): Node {
  let lastTag = founder * HARD_LIMITS.maxSize;
  // One list of children for each level, as there may be millions of nodes.
  const lists: Node[][] = [];
  const copy = (node: Node, level: number): Node => {
    const tag = ++lastTag;
    if (forest.isConstant(node)) return forest.addConstant(forest.constant(node), tag, forest.symbol(node));
    lists[level] ??= [];
    for (let slot = 0; slot < forest.arity(node); slot++)
      lists[level][slot] = copy(forest.child(node, slot), level + 1);
    return forest.add(forest.symbol(node), lists[level], tag);
  };
  return copy(root, 0);
}

/** The founders from number `first` on. They share no subtree, so they take a node for each one that they have. */
export function taggedFounders(forest: Forest, roots: Int32Array, first: number): Int32Array {
  forest.reserve(roots.reduce((nodes, root) => nodes + forest.size(root), 0));
  return roots.map((root, place) => tagged(forest, root, first + place));
}
