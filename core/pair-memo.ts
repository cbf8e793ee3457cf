import type { Forest, Node } from "./forest.ts";

const FEWEST_BUCKETS = 1 << 10;
const MOST_BUCKETS = 1 << 18;

/** Remembers a number for recent pairs of nodes. A new pair may push out an old one, and compaction clears them all. */
export class PairMemo {
  private pairs = new Int32Array(0);
  private values = new Float64Array(0);

  constructor(forest: Forest) {
    this.grown(forest.capacity);
    forest.listen(this);
  }

  /** NaN if the pair is not known. */
  get(a: Node, b: Node): number {
    const bucket = this.bucket(a, b);
    return this.pairs[2 * bucket] === a && this.pairs[2 * bucket + 1] === b ? this.values[bucket] : Number.NaN;
  }

  set(a: Node, b: Node, value: number): number {
    const bucket = this.bucket(a, b);
    this.pairs[2 * bucket] = a;
    this.pairs[2 * bucket + 1] = b;
    this.values[bucket] = value;
    return value;
  }

  grown(capacity: number): void {
    const buckets = Math.min(Math.max(capacity / 2, FEWEST_BUCKETS), MOST_BUCKETS);
    if (buckets === this.values.length) return;
    this.pairs = new Int32Array(2 * buckets).fill(-1);
    this.values = new Float64Array(buckets);
  }

  compacted(): void {
    this.pairs.fill(-1);
  }

  // Nodes that were made together are asked about together, so they get neighbouring buckets.
  private bucket(a: Node, b: Node): number {
    return (a + (Math.imul(b, 0x9e3779b1) >>> 14)) & (this.values.length - 1);
  }
}
