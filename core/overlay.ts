import type { Forest, Node } from "./forest.ts";
import { NodeMemo } from "./node-memo.ts";
import { wholePower } from "./whole-power.ts";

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
const SMALLEST_REMEMBERED = 8;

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
  private differing = 0;

  constructor(forest: Forest, { codes, power, falloff }: Weighing) {
    this.forest = forest;
    this.codes = codes && Float64Array.from(codes);
    this.power = power;
    this.falloff = falloff;
    this.ownWeights = Float64Array.from(forest.primitives.all, (_, symbol) => wholePower(codes?.[symbol] ?? 1, power));
    this.weights = new NodeMemo(forest);
    forest.listen({ grown() {}, compacted: () => this.pairs.fill(-1) });
  }

  /** The roots' cost, plus the children's distances divided by the falloff. A child with nothing opposite costs its `weight`. */
  weighted(a: Node, b: Node): number {
    const wanted = RECORD * Math.min(Math.max(this.forest.capacity / 4, FEWEST_PAIRS), MOST_PAIRS);
    if (this.pairs.length < wanted) this.pairs = new Float64Array(wanted).fill(-1);
    this.differing = 0;
    return this.forest.same(a, b) ? 0 : this.compare(a, b);
  }

  /** How many opposite nodes have different labels. */
  differingLabels(a: Node, b: Node): number {
    this.weighted(a, b);
    return this.differing;
  }

  /** The weighted distance to the empty tree. */
  weight(node: Node): number {
    const { forest } = this;
    const { values } = this.weights;
    if (Number.isNaN(values[node])) {
      let below = 0;
      for (let slot = 0, arity = forest.arity(node); slot < arity; slot++) {
        const child = forest.child(node, slot);
        below += Number.isNaN(values[child]) ? this.weight(child) : values[child];
      }
      values[node] = this.ownWeights[forest.symbol(node)] + below / this.falloff;
    }
    return values[node];
  }

  /** Gives the weighted distance of two different subtrees, and adds their differing labels to the count. */
  private compare(a: Node, b: Node): number {
    const { forest, pairs, codes } = this;
    const remembers = forest.size(a) >= SMALLEST_REMEMBERED;
    // Nodes that were made together are asked about together, so they get neighbouring records.
    const record = (RECORD * (a + (Math.imul(b, 0x9e3779b1) >>> 14))) & (pairs.length - 1);
    if (remembers && pairs[record + LEFT] === a && pairs[record + RIGHT] === b) {
      this.differing += pairs[record + DIFFERING];
      return pairs[record + WEIGHTED];
    }

    const before = this.differing;
    const arityA = forest.arity(a);
    const arityB = forest.arity(b);
    let below = 0;
    let slot = 0;
    for (; slot < arityA && slot < arityB; slot++) {
      const childA = forest.child(a, slot);
      const childB = forest.child(b, slot);
      if (!forest.same(childA, childB)) below += this.compare(childA, childB);
    }
    for (; slot < arityA; slot++) below += this.weight(forest.child(a, slot));
    for (; slot < arityB; slot++) below += this.weight(forest.child(b, slot));

    // Two different terminals of one symbol are constants of different values.
    const differs = forest.symbol(a) !== forest.symbol(b) || arityA === 0 ? 1 : 0;
    const own = codes ? wholePower(Math.abs(codes[forest.symbol(a)] - codes[forest.symbol(b)]), this.power) : differs;
    const weighted = own + below / this.falloff;
    this.differing += differs;
    if (remembers) {
      pairs[record + LEFT] = a;
      pairs[record + RIGHT] = b;
      pairs[record + WEIGHTED] = weighted;
      pairs[record + DIFFERING] = this.differing - before;
    }
    return weighted;
  }
}
