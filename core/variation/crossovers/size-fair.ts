import { z } from "zod";
import { definePart } from "../../parts/part.ts";
import type { Forest, Node } from "../../program/forest.ts";
import { typeOf } from "../../program/typing.ts";
import type { Random } from "../../random.ts";
import { Cursor } from "../cursor.ts";
import { type Crossover, functionBias, grafter, POINT_DRAWS } from "../variation.ts";

/** A subtree of `donor` to take the place of `lost`, drawn so that the expected change in size is zero. */
function fairSubtree(forest: Forest, random: Random, donor: Node, lost: Node): Node | undefined {
  const size = forest.size(lost);
  const type = typeOf(forest, lost);
  const smaller: Node[] = [];
  const equal: Node[] = [];
  const larger: Node[] = [];
  let shortfall = 0;
  let excess = 0;
  for (const pending = [donor]; pending.length > 0; ) {
    const node = pending.pop() as Node;
    for (let slot = 0; slot < forest.arity(node); slot++) pending.push(forest.child(node, slot));
    const change = forest.size(node) - size;
    if (change > size + 1 || typeOf(forest, node) !== type) continue;
    (change < 0 ? smaller : change > 0 ? larger : equal).push(node);
    if (change < 0) shortfall -= change;
    else excess += change;
  }
  const canBalance = smaller.length > 0 && larger.length > 0;
  if (equal.length > 0 && (!canBalance || random.chance(1 / size))) return random.pick(equal);
  if (!canBalance) return undefined;
  const meanLoss = shortfall / smaller.length;
  const meanGain = excess / larger.length;
  return random.pick(random.chance(meanLoss / (meanLoss + meanGain)) ? larger : smaller);
}

/**
 * Langdon's size-fair crossover. Each parent loses a subtree of s nodes and gets one of at most 2s + 1 from the other,
 * so that on average a child is as large as the parent that gave its root.
 */
export const sizeFairCrossover = definePart({
  role: "crossover",
  name: "sizeFairCrossover",
  description: "The parents swap subtrees of like size",
  schema: z.strictObject({ functionBias }),
  create:
    ({ functionBias }): Crossover =>
    (forest, limits) => {
      const point = new Cursor(forest);
      const graft = grafter(forest, limits);

      function childOf(random: Random, parent: Node, donor: Node): Node {
        for (let draw = 0; draw < POINT_DRAWS; draw++) {
          const subtree = fairSubtree(forest, random, donor, point.toRandomPoint(random, parent, functionBias).node);
          if (subtree !== undefined) return graft(parent, point, subtree);
        }
        return parent;
      }

      return (random, left, right) => [childOf(random, left, right), childOf(random, right, left)];
    },
});
