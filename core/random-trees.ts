import type { Forest, Node } from "./forest.ts";
import type { Random } from "./random.ts";

export type DepthRange = readonly [min: number, max: number];

/** Koza's FULL: every terminal lies at `depth`. */
export function fullTree(forest: Forest, random: Random, depth: number): Node {
  const { functions, terminals } = forest.primitives;
  return sprout(forest, random, random.pick(depth > 1 ? functions : terminals), depth, fullTree);
}

/** Koza's GROW: any primitive may stand anywhere above `depth`, the root included. */
export function grownTree(forest: Forest, random: Random, depth: number): Node {
  const { all, terminals } = forest.primitives;
  return sprout(forest, random, depth > 1 ? random.int(all.length) : random.pick(terminals), depth, grownTree);
}

/** FULL or GROW with equal chance, at a depth drawn uniformly from the range. */
export function rampedHalfAndHalf(forest: Forest, random: Random, [min, max]: DepthRange): Node {
  const depth = min + random.int(max - min + 1);
  return (random.chance(0.5) ? fullTree : grownTree)(forest, random, depth);
}

function sprout(forest: Forest, random: Random, symbol: number, depth: number, method: typeof fullTree): Node {
  const { arity, draw } = forest.primitives.all[symbol];
  if (draw) return forest.addConstant(draw(random));
  const children: Node[] = [];
  for (let slot = 0; slot < arity; slot++) children.push(method(forest, random, depth - 1));
  return forest.add(symbol, children);
}
