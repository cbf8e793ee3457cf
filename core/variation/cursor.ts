import { type Forest, NO_NODE, type Node, STALE_NODE } from "../program/forest.ts";
import { Path } from "../program/nodes/node-table.ts";
import type { Random } from "../random.ts";

/** A position in a program that remembers its way down, so that grafting there rebuilds only that path. */
export class Cursor {
  /** The subtree at the position. */
  node: Node = NO_NODE;
  private root: Node = NO_NODE;
  /** The forest's, when the cursor was placed. */
  private compactions = 0;
  private readonly forest: Forest;
  private readonly path = new Path();

  constructor(forest: Forest) {
    this.forest = forest;
  }

  /** How many nodes lie above the position: 0 at the root. */
  get level(): number {
    return this.path.levels;
  }

  toRoot(root: Node): this {
    this.root = this.forest.checked(root);
    this.node = root;
    this.path.levels = 0;
    this.compactions = this.forest.compactions;
    return this;
  }

  toChild(slot: number): this {
    this.node = this.forest.extend(this.path, this.node, slot);
    return this;
  }

  /**
   * Koza's choice of a point: a function with probability `functionBias`, else a terminal, uniform within its kind.
   * The root of several trees is no point.
   */
  toRandomPoint(random: Random, root: Node, functionBias: number): this {
    const { forest, path } = this.toRoot(root);
    const functions = forest.functionCount(root);
    const skipped = forest.symbol(root) === forest.primitives.tuple ? 1 : 0;
    this.node =
      functions > skipped && random.chance(functionBias)
        ? forest.nodes.toFunction(path, root, skipped + random.int(functions - skipped))
        : forest.nodes.toTerminal(path, root, random.int(forest.size(root) - functions));
    return this;
  }

  /** The program with `subtree` at the position. The program itself stays as it is. */
  graft(subtree: Node): Node {
    if (this.compactions !== this.forest.compactions)
      throw new RangeError(`a cursor must be placed again; ${STALE_NODE}`);
    if (subtree === this.node && this.level > 0) return this.root;
    return this.forest.graft(this.path, subtree);
  }
}
