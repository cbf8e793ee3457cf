import type { Forest, Node } from "../program/forest.ts";
import { HARD_LIMITS } from "../program/limits.ts";

/** A founder's program again, each of its nodes with a tag that no other node of the run has. */
export function tagged(forest: Forest, root: Node, founder: number): Node {
  let lastTag = founder * HARD_LIMITS.maxSize;
  const copy = (node: Node): Node => {
    const tag = ++lastTag;
    if (forest.isConstant(node)) return forest.addConstant(forest.constant(node), tag, forest.symbol(node));
    const children = Array.from({ length: forest.arity(node) }, (_, slot) => copy(forest.child(node, slot)));
    return forest.add(forest.symbol(node), children, tag);
  };
  return copy(root);
}
