import type { Node } from "../../core/program/forest.ts";
import { LeastSquares } from "../tuning/least-squares.ts";
import { writeProduct } from "./products.ts";
import type { Syntax } from "./syntax.ts";
import type { Dimension } from "./units.ts";

export interface Dimensions {
  readonly inputs: readonly Dimension[];
  readonly target: Dimension;
}

const SAME_UNITS = ["+", "-", "min", "max"];
const POWERS: Readonly<Record<string, number>> = { square: 2, sqrt: 0.5, abs: 1 };

const plus = (a: Dimension, multiple: number, b: Dimension): Dimension =>
  a.map((own, base) => own + multiple * b[base]);
const isNone = (dimension: Dimension): boolean => dimension.every((exponent) => Math.abs(exponent) < 1e-9);

/**
 * Holds formulas to their units. Constants have none, but where no product of the inputs has the target's units, one
 * factor common to the whole formula supplies what is missing, as G does in the law of gravity.
 */
export class DimensionalAnalysis {
  /** Whether a plain number may be a term of the whole formula. */
  readonly allowsIntercept: boolean;
  private readonly syntax: Syntax;
  private readonly inputs: readonly Dimension[];
  private readonly none: Dimension;
  private readonly wanted: Dimension | undefined;

  constructor(syntax: Syntax, { inputs, target }: Dimensions) {
    this.syntax = syntax;
    this.inputs = inputs;
    this.none = target.map(() => 0);
    this.wanted = this.exponentsFor(target) ? target : undefined;
    this.allowsIntercept = isNone(target);
  }

  /** A formula that reads no input agrees with any units: it is the mean. */
  agrees(root: Node): boolean {
    return this.syntax.isConstant(root) || this.syntax.forest.same(this.repaired(root), root);
  }

  /** Multiplies each part whose units are wrong by the powers of the inputs that put them right. */
  repaired(root: Node): Node {
    return this.mended(root, this.wanted)[0];
  }

  private mended(node: Node, wanted?: Dimension): [Node, Dimension] {
    const { syntax, none } = this;
    const { forest } = syntax;
    const record = syntax.recordOf(node);
    if (!record) return this.converted(node, this.inputs[syntax.inputs.indexOf(forest.symbol(node))] ?? none, wanted);
    const { name, arity } = record;
    const [left, right] = [forest.child(node, 0), forest.child(node, arity - 1)];
    const call = (...operands: Node[]): Node => syntax.apply(name, ...operands.slice(0, arity));
    if (SAME_UNITS.includes(name)) {
      const [first, dimension] = this.mended(left, wanted);
      return [call(first, this.mended(right, dimension)[0]), dimension];
    }
    if (name === "*" || name === "/") {
      const [[a, above], [b, other]] = [this.mended(left), this.mended(right)];
      return this.converted(call(a, b), plus(above, name === "*" ? 1 : -1, other), wanted);
    }
    const exponent = name === "pow" && syntax.isConstant(right) ? forest.value(right) : POWERS[name];
    if (!Number.isInteger(12 * exponent)) {
      const operands = syntax.childrenOf(node).map((child) => this.mended(child, none)[0]);
      return this.converted(call(...operands), none, wanted);
    }
    const [base, dimension] = this.mended(left);
    return this.converted(call(base, right), plus(none, exponent, dimension), wanted);
  }

  private converted(node: Node, dimension: Dimension, wanted = dimension): [Node, Dimension] {
    const { syntax } = this;
    const missing = plus(wanted, -1, dimension);
    if (isNone(missing)) return [node, wanted];
    const powers = (this.exponentsFor(missing) ?? []).map((exponent, input) => ({
      base: syntax.forest.add(syntax.inputs[input]),
      exponent,
    }));
    const product = powers.length > 0 ? writeProduct(syntax, 1, [{ base: node, exponent: 1 }, ...powers]) : undefined;
    // What the functions cannot put right becomes 0, which has any units.
    return [product ?? syntax.forest.addConstant(0), wanted];
  }

  /** Those of the earliest inputs whose product has this dimension. */
  private exponentsFor(dimension: Dimension): number[] | undefined {
    const columns = [...this.inputs, dimension];
    const products = columns.flatMap((a) => columns.map((b) => a.reduce((sum, own, base) => sum + own * b[base], 0)));
    const solution = new LeastSquares(columns.length, products);
    for (const input of this.inputs.keys()) solution.enter(input);
    if (solution.error > 1e-9) return undefined;
    return this.inputs.map((_, input) => Math.round(720 * solution.weightOf(input)) / 720);
  }
}
