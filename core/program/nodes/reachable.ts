import { scratchWords } from "../../scratch.ts";

/** Nodes from 0 up to `count`, each of whose children lie below it. */
interface Graph {
  readonly count: number;
  arity(node: number): number;
  child(node: number, slot: number): number;
}

/**
 * The nodes that the roots reach, ascending. One sweep from the top finds them all.
 * `scratch` has a word for each node, for the caller to use at once.
 */
export function reachable(graph: Graph, rootLists: readonly Int32Array[]): { nodes: Int32Array; scratch: Int32Array } {
  const { count } = graph;
  const words = scratchWords(2 * count);
  for (const roots of rootLists) for (let index = 0; index < roots.length; index++) words[roots[index]] = 1;
  let first = 2 * count;
  for (let node = count - 1; node >= 0; node--) {
    if (words[node] === 0) continue;
    words[--first] = node;
    for (let slot = graph.arity(node) - 1; slot >= 0; slot--) words[graph.child(node, slot)] = 1;
  }
  return { nodes: words.slice(first, 2 * count), scratch: words };
}
