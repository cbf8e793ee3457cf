import type { Forest, Node } from "../../../core/program/forest.ts";
import { NodeMemo } from "../../../core/program/node-memo.ts";
import { scramble } from "../../../core/random.ts";
import { builtInMeasure } from "../built-in.ts";
import { hashSetSize, mergeHashSets, withoutRepeats } from "../hash-set.ts";

/** Gives programs' 64-bit hashes of shape, two words each. Children's hashes are added, so their order is lost. */
function shapeHasher(forest: Forest): (roots: Int32Array) => Int32Array {
  const low = new NodeMemo(forest);
  const high = new NodeMemo(forest);

  function hash(node: Node): void {
    if (!Number.isNaN(low.values[node])) return;
    let lowSum = 0x243f6a88;
    let highSum = 0x13198a2e;
    for (let slot = 0; slot < forest.arity(node); slot++) {
      const child = forest.child(node, slot);
      hash(child);
      lowSum = (lowSum + low.values[child]) | 0;
      highSum = (highSum + high.values[child]) | 0;
    }
    high.values[node] = scramble(highSum ^ scramble(lowSum));
    low.values[node] = scramble(lowSum ^ high.values[node]);
  }

  return (roots) => {
    const hashes = new Int32Array(2 * roots.length);
    for (let index = 0; index < roots.length; index++) {
      hash(roots[index]);
      hashes[2 * index] = low.values[roots[index]];
      hashes[2 * index + 1] = high.values[roots[index]];
    }
    return hashes;
  };
}

/** After Rosca: distinct shapes, when labels and the order of children are ignored. */
export const isomorphs = builtInMeasure({
  name: "isomorphs",
  meaning: "How many different shapes there are, whatever their labels and the order of children",
  summarize: ({ forest, roots }) => withoutRepeats(forest.cached("shapeHasher", shapeHasher)(roots)),
  merge: mergeHashSets,
  value: hashSetSize,
});
