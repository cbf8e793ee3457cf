import type { Forest, Node } from "../../../core/program/forest.ts";

/** The nodes that the programs reach and, by node, the number of positions at which each stands. */
export function subtreesOf(forest: Forest, roots: Int32Array): { nodes: Node[]; occurrences: Float64Array } {
  const nodes: Node[] = [];
  const occurrences = new Float64Array(forest.count);
  for (let index = 0; index < roots.length; index++) occurrences[roots[index]]++;
  // Children lie below their parents, so a node's count is complete when the sweep comes to it.
  for (let node = forest.count - 1; node >= 0; node--) {
    const count = occurrences[node];
    if (count === 0) continue;
    nodes.push(node);
    for (let slot = forest.arity(node) - 1; slot >= 0; slot--) occurrences[forest.child(node, slot)] += count;
  }
  return { nodes, occurrences };
}
