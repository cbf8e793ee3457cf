import { grouped } from "../../numbers.ts";
import type { Forest, Node } from "../forest.ts";
import { NodeMemo } from "../node-memo.ts";

/** Counts a subtree's calls of each defined function. It remembers them, so that a child costs only its new nodes. */
export function callCounter(forest: Forest): (node: Node, definition: number) => number {
  return forest.cached("callCounter", ({ primitives: { all, layout } }) => {
    const memos = Array.from({ length: layout?.definitions ?? 0 }, () => new NodeMemo(forest));
    return function count(node: Node, definition: number): number {
      const { values } = memos[definition];
      if (Number.isNaN(values[node])) {
        let calls = Number(all[forest.symbol(node)].calls === definition);
        for (let slot = 0; slot < forest.arity(node); slot++) calls += count(forest.child(node, slot), definition);
        values[node] = calls;
      }
      return values[node];
    };
  });
}

/** The nodes that one run of a whole program visits: those of its trees, and a function's body again for each call. */
export function expandedSize(forest: Forest, root: Node): number {
  const { layout, tuple } = forest.primitives;
  if (!layout || forest.symbol(root) !== tuple) return forest.size(root);
  const count = callCounter(forest);
  const sizes: number[] = [];
  let total = 0;
  for (let branch = 0; branch < layout.branches.length; branch++) {
    const tree = forest.child(root, branch);
    sizes[branch] = forest.size(tree);
    for (let called = 0; called < Math.min(branch, layout.definitions); called++)
      sizes[branch] += count(tree, called) * sizes[called];
    if (branch >= layout.definitions) total += sizes[branch];
  }
  return total;
}

/** What is wrong, if anything, with how far a program's calls expand. Calls within calls multiply its work. */
export function expansionFault(forest: Forest, root: Node): string | undefined {
  const { layout } = forest.primitives;
  if (!layout?.definitions) return undefined;
  const size = expandedSize(forest, root);
  if (size <= layout.maxExpandedSize) return undefined;
  return `its calls expand to ${grouped(size)} nodes, past the maxExpandedSize of ${grouped(layout.maxExpandedSize)}`;
}
