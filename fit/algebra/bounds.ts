import type { Forest, Node } from "../../core/program/forest.ts";
import { NodeMemo } from "../../core/program/node-memo.ts";
import { type Interval, UNBOUNDED } from "../../problems/regression/interval.ts";
import { Syntax } from "./syntax.ts";

/**
 * Interval arithmetic: where a formula's value can lie while each input keeps to its range. Rounding preserves order,
 * so the bounds hold for the numbers that are really computed.
 */
export class Bounds {
  private readonly syntax: Syntax;
  private readonly ranges: readonly Interval[];
  private readonly lows: NodeMemo;
  private readonly highs: NodeMemo;

  /** @param ranges One for each input. */
  constructor(forest: Forest, ranges: readonly Interval[]) {
    this.syntax = new Syntax(forest);
    this.ranges = ranges;
    this.lows = new NodeMemo(forest);
    this.highs = new NodeMemo(forest);
  }

  /** Whether the formula is sure to have no pole, overflow or undefined value. */
  isSafe(node: Node): boolean {
    return Number.isFinite(this.of(node)[0]);
  }

  /** The whole line, for a formula that is not safe. */
  of(node: Node): Interval {
    const { lows, highs } = this;
    if (Number.isNaN(lows.values[node])) {
      const found = this.derive(node);
      [lows.values[node], highs.values[node]] = found.every(Number.isFinite) ? found : UNBOUNDED;
    }
    return [lows.values[node], highs.values[node]];
  }

  private derive(node: Node): Interval {
    const { forest, inputs } = this.syntax;
    const record = this.syntax.recordOf(node);
    if (this.syntax.isConstant(node)) return [forest.value(node), forest.value(node)];
    if (!record) return this.ranges[forest.symbol(node) - inputs[0]];
    const left = forest.child(node, 0);
    const right = forest.child(node, record.arity - 1);
    const x = this.of(left);
    const y = this.of(right);
    return Number.isFinite(x[0]) && Number.isFinite(y[0]) ? record.bounds(x, y, forest.same(left, right)) : UNBOUNDED;
  }
}
