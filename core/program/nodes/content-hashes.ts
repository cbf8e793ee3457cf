import { scramble } from "../../random.ts";

/** What it reads of the forest that owns it. */
interface Nodes {
  readonly count: number;
  readonly capacity: number;
  symbol(node: number): number;
  arity(node: number): number;
  child(node: number, slot: number): number;
  isConstant(node: number): boolean;
  listen(listener: ContentHashes): void;
}

/**
 * The 64 bits that identify each subtree in every forest of the same primitives. They are worked out when one is
 * asked for, in one sweep up through the nodes that are new, so breeding alone never pays for them.
 */
export class ContentHashes {
  private readonly forest: Nodes;
  /** The two words that a constant adds to the hash of its symbol. */
  private readonly constantWord: (node: number, half: number) => number;
  /** A low and a high half for each node below `swept`. */
  private halves = new Int32Array(0);
  private swept = 0;

  constructor(forest: Nodes, constantWord: (node: number, half: number) => number) {
    this.forest = forest;
    this.constantWord = constantWord;
    forest.listen(this);
  }

  half(node: number, half: 0 | 1): number {
    if (node >= this.swept) this.sweep();
    return this.halves[2 * node + half];
  }

  grown(): void {}

  compacted(survivors: Int32Array): void {
    const { halves, swept } = this;
    let node = 0;
    for (; node < survivors.length && survivors[node] < swept; node++) {
      halves[2 * node] = halves[2 * survivors[node]];
      halves[2 * node + 1] = halves[2 * survivors[node] + 1];
    }
    this.swept = node;
  }

  private sweep(): void {
    const { forest } = this;
    const { count } = forest;
    if (this.halves.length < 2 * count) {
      const halves = new Int32Array(2 * forest.capacity);
      halves.set(this.halves);
      this.halves = halves;
    }
    const { halves } = this;
    for (let node = this.swept; node < count; node++) {
      const symbol = forest.symbol(node);
      const arity = forest.arity(node);
      let low = Math.imul(symbol + 1, 0x9e3779b1);
      let high = Math.imul(symbol + 1, 0x7feb352d);
      for (let slot = 0; slot < arity; slot++) {
        const child = forest.child(node, slot) << 1;
        low = Math.imul(low ^ halves[child], 0x2c1b3c6d);
        high = Math.imul(high ^ halves[child + 1], 0x297a2d39);
        low ^= (high << 17) | (high >>> 15);
        high = (high + ((low << 13) | (low >>> 19))) | 0;
      }
      if (arity === 0 && forest.isConstant(node)) {
        low ^= this.constantWord(node, 0);
        high ^= this.constantWord(node, 1);
      }
      high = scramble(high ^ low);
      halves[node << 1] = low + high;
      halves[(node << 1) + 1] = high;
    }
    this.swept = count;
  }
}
