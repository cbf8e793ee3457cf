import type { Forest, Node } from "./forest.ts";

const READERS = [
  "symbol",
  "arity",
  "depth",
  "size",
  "functionCount",
  "child",
  "value",
  "hashLow",
  "hashHigh",
  "tag",
] as const;
const WRITERS = ["add", "addConstant", "withChild", "graft", "reserve", "compact", "own", "release"] as const;

/** The same forest for code that only watches: it cannot be changed, and reading a node that it lacks throws. */
export function readOnly(forest: Forest): Forest {
  return forest.cached("readOnly", () => {
    const view: Forest = Object.create(forest);
    for (const name of READERS) view[name] = (node: Node, slot: number = 0) => forest[name](forest.checked(node), slot);
    view.isConstant = (node) => forest.isConstant(forest.checked(node));
    view.constant = (node) => forest.constant(forest.checked(node));
    for (const name of WRITERS) {
      view[name] = () => {
        throw new Error(`a measure's forest is read-only, so it cannot call forest.${name}`);
      };
    }
    return Object.freeze(view) as Forest;
  });
}
