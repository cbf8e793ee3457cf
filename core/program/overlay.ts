import { scratchWords } from "../scratch.ts";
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

/** What a difference in codes costs. The power 0 only asks whether there is one. */
export function costOf(gap: number, power: number): number {
  if (power === 1) return Math.abs(gap);
  return power === 0 ? +(gap !== 0) : wholePower(Math.abs(gap), power);
}

/** Each subtree's weighted distance to the empty tree. */
export class Weights {
  readonly forest: Forest;
  readonly weighing: Weighing;
  private readonly own: Float64Array;
  private readonly memo: NodeMemo;
  /** The nodes below this have their weights. */
  private weighed = 0;

  constructor(forest: Forest, weighing: Weighing) {
    const { codes, power } = weighing;
    this.forest = forest;
    this.weighing = weighing;
    this.own = Float64Array.from(forest.primitives.all, (_, symbol) => wholePower(codes?.[symbol] ?? 1, power));
    this.memo = new NodeMemo(forest);
    const compacted = (survivors: Int32Array): void => {
      this.weighed = survivors.findLastIndex((node) => node < this.weighed) + 1;
    };
    forest.listen({ grown() {}, compacted });
  }

  /** By node, until the forest next changes. Where nearly all are wanted, one sweep upward beats a descent for each. */
  all(): Float64Array {
    const { count } = this.forest;
    for (let node = this.weighed; node < count; node++) this.weigh(node);
    this.weighed = count;
    return this.memo.values;
  }

  of(node: Node): number {
    const { values } = this.memo;
    if (Number.isNaN(values[node])) this.descend(node);
    return values[node];
  }

  private descend(node: Node): void {
    const { forest, memo } = this;
    for (let slot = 0, arity = forest.arity(node); slot < arity; slot++) {
      if (Number.isNaN(memo.values[forest.child(node, slot)])) this.descend(forest.child(node, slot));
    }
    this.weigh(node);
  }

  private weigh(node: Node): void {
    const { forest } = this;
    const { values } = this.memo;
    let below = 0;
    for (let slot = 0, arity = forest.arity(node); slot < arity; slot++) below += values[forest.child(node, slot)];
    values[node] = this.own[forest.symbol(node)] + below / this.weighing.falloff;
  }
}

// A node's record is four words: the node that it last lay opposite, their differing labels, and their distance.
// The first is kept as its complement (~), so that a record of zeros is an empty one.
const oppositeAt = (node: Node): number => node << 2;
const differingAt = (node: Node): number => (node << 2) | 1;
/** Counted in doubles. */
const distanceAt = (node: Node): number => (node << 1) | 1;
const WORDS = 4;

/**
 * The walk behind every tree distance: it lays two trees over each other at the root, pairs children from left to
 * right, and stops where they are equal. Each node of `a` remembers its last comparison, through compaction too. So
 * while `b` stays much the same, a child costs about the path that it changed.
 */
export class Overlay {
  private readonly forest: Forest;
  private readonly weights: Weights;
  private readonly codes?: Float64Array;
  private readonly power: number;
  private readonly falloff: number;
  private words: Int32Array;
  private doubles: Float64Array;

  constructor(weights: Weights) {
    const { forest, weighing } = weights;
    this.forest = forest;
    this.weights = weights;
    this.codes = weighing.codes && Float64Array.from(weighing.codes);
    this.power = weighing.power;
    this.falloff = weighing.falloff;
    this.words = new Int32Array(forest.capacity * WORDS);
    this.doubles = new Float64Array(this.words.buffer);
    forest.listen(this);
  }

  /** The roots' cost, plus the children's distances divided by the falloff. A child with nothing opposite costs its weight. */
  weighted(a: Node, b: Node): number {
    return this.differingLabels(a, b) === 0 ? 0 : this.doubles[distanceAt(a)];
  }

  /** How many opposite nodes have different labels, over the smaller tree's size. */
  overlap(a: Node, b: Node): number {
    return this.differingLabels(a, b) / Math.min(this.forest.size(a), this.forest.size(b));
  }

  grown(capacity: number): void {
    const words = new Int32Array(capacity * WORDS);
    words.set(this.words);
    this.words = words;
    this.doubles = new Float64Array(words.buffer);
  }

  compacted(survivors: Int32Array): void {
    const { words, doubles } = this;
    const { capacity } = this.forest;
    // Shifted by one, so that an empty record has a place. It stays empty, as does one whose opposite was dropped.
    const renamed = scratchWords(capacity + 1);
    for (let node = 0; node < survivors.length; node++) renamed[survivors[node] + 1] = ~node;
    for (let node = 0; node < survivors.length; node++) {
      const old = survivors[node];
      words[oppositeAt(node)] = renamed[~words[oppositeAt(old)] + 1];
      words[differingAt(node)] = words[differingAt(old)];
      doubles[distanceAt(node)] = doubles[distanceAt(old)];
    }
    words.fill(0, survivors.length * WORDS);
  }

  private differingLabels(a: Node, b: Node): number {
    if (this.forest.same(a, b)) return 0;
    if (this.words[oppositeAt(a)] !== ~b) this.compare(a, b);
    return this.words[differingAt(a)];
  }

  /** Compares two different subtrees, into the record of `a`. */
  private compare(a: Node, b: Node): void {
    const { forest, words, doubles, codes, weights } = this;
    const arityA = forest.arity(a);
    const arityB = forest.arity(b);
    // Two different terminals of one symbol are constants of different values.
    const differs = +(forest.symbol(a) !== forest.symbol(b)) | +(arityA === 0);
    let differing = differs;
    let below = 0;
    let slot = 0;
    for (; slot < arityA && slot < arityB; slot++) {
      const childA = forest.child(a, slot);
      const childB = forest.child(b, slot);
      if (forest.same(childA, childB)) continue;
      if (words[oppositeAt(childA)] !== ~childB) {
        // Without codes, a terminal is as far from another subtree as the empty tree is.
        if (!codes && (forest.arity(childA) === 0 || forest.arity(childB) === 0)) {
          differing++;
          below += weights.of(forest.arity(childB) === 0 ? childA : childB);
          continue;
        }
        this.compare(childA, childB);
      }
      differing += words[differingAt(childA)];
      below += doubles[distanceAt(childA)];
    }
    for (; slot < arityA; slot++) below += weights.of(forest.child(a, slot));
    for (; slot < arityB; slot++) below += weights.of(forest.child(b, slot));
    const own = codes ? costOf(codes[forest.symbol(a)] - codes[forest.symbol(b)], this.power) : differs;
    words[oppositeAt(a)] = ~b;
    words[differingAt(a)] = differing;
    doubles[distanceAt(a)] = own + below / this.falloff;
  }
}
