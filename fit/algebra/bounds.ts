import type { Forest, Node } from "../../core/program/forest.ts";
import { NodeMemo } from "../../core/program/node-memo.ts";
import { type Interval, UNBOUNDED } from "../../problems/regression/interval.ts";
import type { RegressionPrimitives } from "../../problems/regression/primitives.ts";
import { outputsOf } from "../../problems/regression/run-tape.ts";
import { Syntax } from "./syntax.ts";

/** With fewer, a sine could as well be any faster one, and can be made to fit anything. */
const POINTS_PER_CYCLE = 4;
/** New rows may lie beyond the outermost by this multiple of its distance from the `TAIL`th. */
const REACH = 2;
const TAIL = 4;

/** Where a table's rows lie. */
export interface Domain {
  /** One for each input. */
  readonly ranges: readonly Interval[];
  /** Some of the rows, as a column for each input. Without them, only the ranges count. */
  readonly rows?: readonly Float64Array[];
  /** How many distinct values each input has, and then how many rows there are. Without it, no sine is too fast. */
  readonly levels?: readonly number[];
  /** Whether a formula need not allow for new rows that lie further out than all of these. @default false */
  readonly isTight?: boolean;
}

/**
 * Where a formula's value can lie, by interval arithmetic on the inputs' ranges. Rounding preserves order, so the
 * bounds hold for the numbers that are really computed. Where that cannot rule out a pole, as in 1/(a − b) with ranges
 * that overlap, an argument that joins several inputs is judged by its values in the rows.
 */
export class Bounds {
  private readonly syntax: Syntax;
  private readonly domain: Domain;
  private readonly lows: NodeMemo;
  private readonly highs: NodeMemo;

  constructor(forest: Forest, domain: Domain) {
    this.syntax = new Syntax(forest);
    this.domain = domain;
    this.lows = new NodeMemo(forest);
    this.highs = new NodeMemo(forest);
  }

  /** Whether the formula has no pole, overflow or undefined value, and no sine faster than the rows can follow. */
  isSafe(node: Node): boolean {
    return Number.isFinite(this.of(node)[0]);
  }

  /** Whether a change to a formula brings in nothing unsafe. */
  staysSafe(before: Node, after: Node): boolean {
    return this.isSafe(after) || !this.isSafe(before);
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
    if (!record) return this.domain.ranges[forest.symbol(node) - inputs[0]];
    const left = forest.child(node, 0);
    const right = forest.child(node, record.arity - 1);
    const x = this.of(left);
    const y = this.of(right);
    if (!Number.isFinite(x[0]) || !Number.isFinite(y[0])) return UNBOUNDED;
    const isWave = record.name === "sin" || record.name === "cos";
    if (isWave && !this.resolves(left, x) && !this.resolves(left, this.observed(left))) return UNBOUNDED;
    const same = forest.same(left, right);
    const found = record.bounds(x, y, same);
    if (found.every(Number.isFinite) || !this.domain.rows) return found;
    const narrower = record.name === "/" && !same ? x : this.observed(left);
    return record.bounds(narrower, same ? narrower : this.observed(right), same);
  }

  private resolves(angle: Node, [low, high]: Interval): boolean {
    const { levels } = this.domain;
    if (!levels || high - low <= Math.PI) return true;
    const points = [...this.inputsOf(angle)].reduce((all, input) => all * levels[input], 1);
    return (POINTS_PER_CYCLE * (high - low)) / (2 * Math.PI) <= Math.min(points, levels[levels.length - 1]);
  }

  /** The part of a node's interval that the rows reach. With one input, all of it may lie between two rows. */
  private observed(node: Node): Interval {
    const { rows, isTight } = this.domain;
    const [low, high] = this.of(node);
    if (!rows || this.inputsOf(node).size < 2) return [low, high];
    const { forest } = this.syntax;
    const [values] = outputsOf(forest, forest.primitives as RegressionPrimitives, Int32Array.of(node), rows);
    const [least, most] = [-1, 1].map((sign) => {
      const tail = outermost(values, sign);
      return sign * (tail[0] + (isTight ? 0 : REACH * (tail[0] - tail[Math.min(TAIL, values.length) - 1])));
    });
    return [Math.max(low, least), Math.min(high, most)];
  }

  private inputsOf(node: Node, found = new Set<number>()): Set<number> {
    const { forest, inputs } = this.syntax;
    if (forest.arity(node) === 0 && !this.syntax.isConstant(node)) found.add(forest.symbol(node) - inputs[0]);
    for (let slot = 0; slot < forest.arity(node); slot++) this.inputsOf(forest.child(node, slot), found);
    return found;
  }
}

/** The largest few of the values times the sign, in descending order. NaN if a value is. */
function outermost(values: Float64Array, sign: number): number[] {
  const tail = new Array<number>(TAIL).fill(Number.NEGATIVE_INFINITY);
  for (let row = 0; row < values.length; row++) {
    const value = sign * values[row];
    if (value <= tail[TAIL - 1]) continue;
    if (Number.isNaN(value)) return tail.fill(value);
    let place = TAIL - 1;
    for (; place > 0 && tail[place - 1] < value; place--) tail[place] = tail[place - 1];
    tail[place] = value;
  }
  return tail;
}
