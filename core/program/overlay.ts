import { wholePower } from "../whole-power.ts";
import type { Forest, Node } from "./forest.ts";
import { NodeMemo } from "./node-memo.ts";

/** What a node costs, and how much less its children count. */
export interface Weighing {
  /** By symbol. Opposite nodes cost the difference of their codes. Without codes, any two labels are 1 apart. */
  readonly codes?: readonly number[];
  readonly power: number;
  readonly falloff: number;
}

// A remembered pair is one record of four doubles, so that finding it touches one cache line.
const LEFT = 0;
const RIGHT = 1;
const WEIGHTED = 2;
const DIFFERING = 3;
const RECORD = 4;

const FEWEST_PAIRS = 1 << 9;
const MOST_PAIRS = 1 << 18;
/** Comparing so few nodes is cheaper than a look-up that misses the cache. */
const SMALLEST_REMEMBERED = 4;

/**
 * The walk behind every tree distance: it lays two trees over each other at the root, pairs children from left to
 * right, and stops where they are equal. Recent pairs are remembered, so a child costs about the path that it changed.
 */
export class Overlay {
  private readonly forest: Forest;
  private readonly codes?: Float64Array;
  private readonly power: number;
  private readonly falloff: number;
  private readonly ownWeights: Float64Array;
  private readonly weights: NodeMemo;
  private pairs = new Float64Array(0);
  /** The nodes below this have their weights. */
  private weighed = 0;
  /** The weighted distance of the last pair compared. Returning it would box a number at every node. */
  private readonly distance = new Float64Array(1);

  constructor(forest: Forest, { codes, power, falloff }: Weighing) {
    this.forest = forest;
    this.codes = codes && Float64Array.from(codes);
    this.power = power;
    this.falloff = falloff;
    this.ownWeights = Float64Array.from(forest.primitives.all, (_, symbol) => wholePower(codes?.[symbol] ?? 1, power));
    this.weights = new NodeMemo(forest);
    const compacted = (): void => {
      this.pairs.fill(-1);
      this.weighed = 0;
    };
    forest.listen({ grown() {}, compacted });
  }

  /** The roots' cost, plus the children's distances divided by the falloff. A child with nothing opposite costs its `weight`. */
  weighted(a: Node, b: Node): number {
    return this.differingLabels(a, b) === 0 ? 0 : this.distance[0];
  }

  /** How many opposite nodes have different labels. */
  differingLabels(a: Node, b: Node): number {
    const wanted = RECORD * Math.min(Math.max(this.forest.capacity / 4, FEWEST_PAIRS), MOST_PAIRS);
    if (this.pairs.length < wanted) this.pairs = new Float64Array(wanted).fill(-1);
    return this.forest.same(a, b) ? 0 : this.compare(a, b);
  }

  /** The weighted distance to the empty tree. */
  weight(node: Node): number {
    if (node >= this.weighed) this.weighNewNodes();
    return this.weights.values[node];
  }

  /** Nearly all of them will be asked about, and one sweep upward is far cheaper than a descent for each. */
  private weighNewNodes(): void {
    const { forest, ownWeights, falloff } = this;
    const { values } = this.weights;
    for (let node = this.weighed; node < forest.count; node++) {
      if (!Number.isNaN(values[node])) continue;
      let below = 0;
      for (let slot = 0, arity = forest.arity(node); slot < arity; slot++) below += values[forest.child(node, slot)];
      values[node] = ownWeights[forest.symbol(node)] + below / falloff;
    }
    this.weighed = forest.count;
  }

  /** Counts the differing labels of two different subtrees, and leaves their weighted distance in `distance`. */
  private compare(a: Node, b: Node): number {
    const { forest, pairs, codes, distance } = this;
    const remembers = forest.size(a) >= SMALLEST_REMEMBERED;
    // Nodes that were made together are asked about together, so they get neighbouring records.
    const record = (RECORD * (a + (Math.imul(b, 0x9e3779b1) >>> 14))) & (pairs.length - 1);
    if (remembers && pairs[record + LEFT] === a && pairs[record + RIGHT] === b) {
      distance[0] = pairs[record + WEIGHTED];
      return pairs[record + DIFFERING] | 0;
    }

    let differing = 0;
    const arityA = forest.arity(a);
    const arityB = forest.arity(b);
    let below = 0;
    let slot = 0;
    for (; slot < arityA && slot < arityB; slot++) {
      const childA = forest.child(a, slot);
      const childB = forest.child(b, slot);
      if (forest.same(childA, childB)) continue;
      differing += this.compare(childA, childB);
      below += distance[0];
    }
    for (; slot < arityA; slot++) below += this.weight(forest.child(a, slot));
    for (; slot < arityB; slot++) below += this.weight(forest.child(b, slot));

    // Two different terminals of one symbol are constants of different values.
    const differs = forest.symbol(a) !== forest.symbol(b) || arityA === 0 ? 1 : 0;
    const own = codes ? wholePower(Math.abs(codes[forest.symbol(a)] - codes[forest.symbol(b)]), this.power) : differs;
    distance[0] = own + below / this.falloff;
    differing += differs;
    if (remembers) {
      pairs[record + LEFT] = a;
      pairs[record + RIGHT] = b;
      pairs[record + WEIGHTED] = distance[0];
      pairs[record + DIFFERING] = differing;
    }
    return differing;
  }
}
