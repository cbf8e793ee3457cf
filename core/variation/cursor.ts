import { type Forest, NO_NODE, type Node, STALE_NODE } from "../program/forest.ts";
import { HARD_LIMITS } from "../program/limits.ts";
import type { Random } from "../random.ts";

/** A position in a program that remembers its way down, so that grafting there rebuilds only that path. */
export class Cursor {
  /** The subtree at the position. */
  node: Node = NO_NODE;
  /** How many nodes lie above the position: 0 at the root. */
  level = 0;
  /** The forest's, when the cursor was placed. */
  private compactions = 0;
  private readonly forest: Forest;
  private readonly ancestors = new Int32Array(HARD_LIMITS.maxDepth);
  private readonly slots = new Uint8Array(HARD_LIMITS.maxDepth);

  constructor(forest: Forest) {
    this.forest = forest;
  }

  toRoot(root: Node): this {
    this.node = this.forest.checked(root);
    this.level = 0;
    this.compactions = this.forest.compactions;
    return this;
  }

  toChild(slot: number): this {
    this.ancestors[this.level] = this.node;
    this.slots[this.level++] = slot;
    this.node = this.forest.child(this.node, slot);
    return this;
  }

  /**
   * Koza's choice of a point: a function with probability `functionBias`, else a terminal, uniform within its kind.
   * The root of several trees is no point.
   */
  toRandomPoint(random: Random, root: Node, functionBias: number): this {
    const functions = this.forest.functionCount(root);
    this.toRoot(root);
    const skipped = this.forest.symbol(root) === this.forest.primitives.tuple ? 1 : 0;
    if (functions > skipped && random.chance(functionBias))
      return this.toFunction(skipped + random.int(functions - skipped));
    return this.toTerminal(random.int(this.forest.size(root) - functions));
  }

  /** The program with `subtree` at the position. The program itself stays as it is. */
  graft(subtree: Node): Node {
    if (this.compactions !== this.forest.compactions)
      throw new RangeError(`a cursor must be placed again; ${STALE_NODE}`);
    if (subtree === this.node && this.level > 0) return this.ancestors[0];
    return this.forest.graft(this.ancestors, this.slots, this.level, subtree);
  }

  /** Goes down to the function that has `rank` others before it in prefix order. */
  private toFunction(rank: number): this {
    const { forest, ancestors, slots } = this;
    let { node, level } = this;
    for (let ahead = rank; ahead > 0; level = (level + 1) | 0) {
      // The step past the first child has no branch, as the processor could not guess it.
      const first = forest.functionCount(forest.child(node, 0));
      const past = (first - ahead) >> 31;
      ahead = (ahead - 1 - (first & past)) | 0;
      let slot = past & 1;
      for (const last = forest.arity(node) - 1; last > 1 && slot > 0 && slot < last; slot++) {
        const within = forest.functionCount(forest.child(node, slot));
        if (ahead < within) break;
        ahead -= within;
      }
      ancestors[level] = node;
      slots[level] = slot;
      node = forest.child(node, slot);
    }
    this.node = node;
    this.level = level;
    return this;
  }

  private toTerminal(rank: number): this {
    const { forest } = this;
    for (let ahead = rank; forest.arity(this.node) > 0; ) {
      let slot = 0;
      for (; ; slot++) {
        const child = forest.child(this.node, slot);
        const within = forest.size(child) - forest.functionCount(child);
        if (ahead < within) break;
        ahead -= within;
      }
      this.toChild(slot);
    }
    return this;
  }
}
