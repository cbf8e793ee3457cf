import type { Forest, Node } from "../../core/program/forest.ts";
import { NodeMemo } from "../../core/program/node-memo.ts";
import { applied } from "../../problems/regression/run-tape.ts";
import { Syntax } from "./syntax.ts";

export type Interval = readonly [low: number, high: number];

const UNBOUNDED: Interval = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
/** A few units in the last place: what the kernel's functions, or another language's, may be off by. */
const SLACK = 1e-15;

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
    const kind = this.syntax.kindOf(node);
    if (kind === "constant") return [forest.value(node), forest.value(node)];
    if (kind === "input") return this.ranges[forest.symbol(node) - inputs[0]];
    const left = forest.child(node, 0);
    const right = forest.child(node, forest.arity(node) - 1);
    const [a, b] = this.of(left);
    const [c, d] = this.of(right);
    if (!Number.isFinite(a) || !Number.isFinite(c)) return UNBOUNDED;
    switch (kind) {
      case "+":
        return [a + c, b + d];
      case "-":
        return [a - d, b - c];
      case "*":
      case "square":
        return forest.same(left, right) && a < 0 && b > 0 ? hull(0, 0, a * a, b * b) : hull(a * c, a * d, b * c, b * d);
      case "/":
        return c <= 0 && d >= 0 ? UNBOUNDED : hull(a / c, a / d, b / c, b / d);
      case "sqrt":
        return [Math.sqrt(a), Math.sqrt(b)];
      case "exp":
      case "log":
        return widened(applied(kind, a), applied(kind, b));
      case "sin":
      case "cos":
        return wave(kind, a, b);
    }
  }
}

function hull(a: number, b: number, c: number, d: number): Interval {
  return [Math.min(a, b, c, d), Math.max(a, b, c, d)];
}

function widened(low: number, high: number): Interval {
  return [low - SLACK * Math.abs(low), high + SLACK * Math.abs(high)];
}

function wave(kind: "sin" | "cos", from: number, to: number): Interval {
  const crest = kind === "sin" ? 0.25 : 0;
  const doubt = 1e-12 * (Math.abs(from) + Math.abs(to));
  const passes = (turn: number): boolean =>
    Math.floor(to / (2 * Math.PI) - turn + doubt) >= from / (2 * Math.PI) - turn - doubt;
  const ends = [applied(kind, from), applied(kind, to)];
  const [low, high] = widened(Math.min(...ends), Math.max(...ends));
  return [passes(crest + 0.5) ? -1 : Math.max(-1, low), passes(crest) ? 1 : Math.min(1, high)];
}
