import type { Forest, Node } from "../../core/program/forest.ts";
import { applied } from "../../problems/regression/run-tape.ts";
import { type Factor, hasNumerator, type Sum, type Term, writeSum, writeTerm } from "./sums.ts";
import { Syntax } from "./syntax.ts";

/** A larger constant stays inside `exp`, where it may be what keeps the value in range. */
const LARGEST_EXPONENT_TO_PULL = 50;

/**
 * Simplifies formulas: folds constants, collects like terms, cancels factors, and moves constants outward, where they
 * merge. The value stays the same up to rounding, wherever the original has one. It never multiplies sums out.
 */
export class Algebra {
  readonly syntax: Syntax;
  private readonly forest: Forest;
  private readonly sums = new Map<Node, Sum>();

  private constructor(forest: Forest) {
    this.forest = forest;
    this.syntax = new Syntax(forest);
    forest.listen({ grown() {}, compacted: () => this.sums.clear() });
  }

  /** The forest's primitives must include `+` and `*`. */
  static of(forest: Forest): Algebra {
    return forest.cached("algebra", () => new Algebra(forest));
  }

  simplified(node: Node): Node {
    const simpler = writeSum(this.syntax, this.sumOf(node));
    return this.forest.size(simpler) <= this.forest.size(node) ? simpler : node;
  }

  /** The terms of the formula without their coefficients, and without the constant. */
  termsOf(node: Node): Node[] {
    return this.sumOf(node)
      .filter(({ factors }) => factors.length > 0)
      .map(({ factors }) => writeTerm(this.syntax, { coefficient: 1, factors }));
  }

  /** The constant, which is the first weight, plus each term times its weight. Nothing if a number overflows. */
  weightedSum(terms: readonly Node[], weights: ArrayLike<number>): Node | undefined {
    let sum = constant(weights[0]);
    terms.forEach((term, index) => {
      sum = this.plus(sum, this.times(constant(weights[index + 1]), this.sumOf(term)));
    });
    return hasValue(sum) ? writeSum(this.syntax, sum) : undefined;
  }

  private sumOf(node: Node): Sum {
    let sum = this.sums.get(node);
    if (!sum) {
      sum = this.derive(node);
      if (!hasValue(sum)) sum = whole(node);
      this.sums.set(node, sum);
    }
    return sum;
  }

  private derive(node: Node): Sum {
    const { forest } = this;
    const kind = this.syntax.kindOf(node);
    if (kind === "constant") return constant(forest.value(node));
    if (kind === "input") return whole(node);
    const left = this.sumOf(forest.child(node, 0));
    const right = this.sumOf(forest.child(node, forest.arity(node) - 1));
    switch (kind) {
      case "+":
        return this.plus(left, right);
      case "-":
        return this.plus(left, scaled(right, -1));
      case "*":
        return this.times(left, right);
      case "square":
        return this.inside("sqrt", left) ?? this.times(left, left);
      case "/":
        return this.times(left, this.inverse(right));
      default:
        if (left.every(({ factors }) => factors.length === 0))
          return constant(applied(kind, left[0]?.coefficient ?? 0));
        return this.call(kind, left);
    }
  }

  private call(name: "sqrt" | "exp" | "log" | "sin" | "cos", argument: Sum): Sum {
    const of = (sum: Sum): Sum => whole(this.syntax.apply(name, writeSum(this.syntax, sum)));
    if (name === "sin" || name === "cos") return of(argument);
    if (name === "exp") {
      const pulled = argument.map((term) => this.exponential(term));
      const rest = argument.filter((_, index) => !pulled[index]);
      const falls = this.syntax.has("/") && rest.every(({ coefficient }) => coefficient === -1);
      const kept = rest.length === 0 ? constant(1) : falls ? this.inverse(of(scaled(rest, -1))) : of(rest);
      return pulled.reduce<Sum>((product, factor) => (factor ? this.times(product, factor) : product), kept);
    }
    const { coefficient, factors } = this.asTerm(argument);
    const rest = this.asSum({ coefficient: Math.sign(coefficient), factors });
    const pulled = applied(name, Math.abs(coefficient));
    if (!hasValue(rest)) return rest;
    return name === "sqrt"
      ? scaled(of(rest), pulled)
      : this.plus(this.inside("exp", rest) ?? of(rest), constant(pulled));
  }

  /** e to the power of a term, if that can be written without `exp`. */
  private exponential({ coefficient, factors }: Term): Sum | undefined {
    if (factors.length === 0)
      return Math.abs(coefficient) < LARGEST_EXPONENT_TO_PULL ? constant(applied("exp", coefficient)) : undefined;
    const inner = this.inside("log", [{ coefficient: 1, factors }]);
    if (inner && coefficient === -1 && this.syntax.has("/")) return this.inverse(inner);
    return coefficient === 1 ? inner : undefined;
  }

  private inverse(sum: Sum): Sum {
    const { coefficient, factors } = this.asTerm(sum);
    return [{ coefficient: 1 / coefficient, factors: factors.map(({ base, power }) => ({ base, power: -power })) }];
  }

  /** What the function is applied to, if the sum is nothing but a call of it. */
  private inside(name: string, sum: Sum): Sum | undefined {
    const base = sum.length === 1 && sum[0].coefficient === 1 ? loneBase(sum[0]) : undefined;
    if (base === undefined || this.syntax.kindOf(base) !== name) return undefined;
    return this.sumOf(this.forest.child(base, 0));
  }

  private plus(left: Sum, right: Sum): Sum {
    const order = (a: Term, b: Term): number => this.compareTerms(a, b);
    return merged(left, right, order, (a, b) => {
      const coefficient = a.coefficient + b.coefficient;
      return coefficient === 0 ? undefined : { coefficient, factors: a.factors };
    });
  }

  private times(left: Sum, right: Sum): Sum {
    const [a, b] = [this.asTerm(left), this.asTerm(right)];
    const order = (x: Factor, y: Factor): number => this.compare(x.base, y.base);
    const factors = merged(a.factors, b.factors, order, ({ base, power }, other) =>
      power + other.power === 0 ? undefined : { base, power: power + other.power },
    );
    return this.asSum({ coefficient: a.coefficient * b.coefficient, factors });
  }

  /** A sum becomes one factor. If all its terms have coefficients, one of those moves out. */
  private asTerm(sum: Sum): Term {
    if (sum.length <= 1) return sum[0] ?? { coefficient: 0, factors: [] };
    const candidates = sum.filter(hasNumerator);
    const scale = candidates.length === 0 || candidates.some(isBare) ? 1 : Math.abs(candidates[0].coefficient);
    const rest = sum.map(({ coefficient, factors }) => ({ coefficient: coefficient / scale, factors }));
    if (!hasValue(rest)) return { coefficient: Number.NaN, factors: [] };
    return { coefficient: scale, factors: [{ base: writeSum(this.syntax, rest), power: 1 }] };
  }

  /** A multiple of a sum is spread over its terms, unless that would take more constants. */
  private asSum(term: Term): Sum {
    if (term.coefficient === 0) return [];
    const base = loneBase(term);
    const kind = base === undefined ? undefined : this.syntax.kindOf(base);
    if (base === undefined || (kind !== "+" && kind !== "-")) return [term];
    const inner = this.sumOf(base);
    return isBare(term) || inner.filter(hasNumerator).filter(isBare).length <= 1
      ? scaled(inner, term.coefficient)
      : [term];
  }

  /** Simpler terms come first, and the constant last. */
  private compareTerms({ factors: a }: Term, { factors: b }: Term): number {
    if (a.length !== b.length) return a.length === 0 || b.length === 0 ? b.length - a.length : a.length - b.length;
    for (let index = 0; index < a.length; index++) {
      const order = this.compare(a[index].base, b[index].base) || b[index].power - a[index].power;
      if (order !== 0) return order;
    }
    return 0;
  }

  /** By content, as a node's number differs from one placement to another. */
  private compare(a: Node, b: Node): number {
    const { forest } = this;
    return (
      forest.size(a) - forest.size(b) ||
      forest.symbol(a) - forest.symbol(b) ||
      forest.hashHigh(a) - forest.hashHigh(b) ||
      forest.hashLow(a) - forest.hashLow(b)
    );
  }
}

const constant = (value: number): Sum => (value === 0 ? [] : [{ coefficient: value, factors: [] }]);
const whole = (base: Node): Sum => [{ coefficient: 1, factors: [{ base, power: 1 }] }];
const isBare = ({ coefficient }: Term): boolean => Math.abs(coefficient) === 1;
const hasValue = (sum: Sum): boolean => sum.every(({ coefficient }) => Number.isFinite(coefficient));

function loneBase({ factors }: Term): Node | undefined {
  return factors.length === 1 && factors[0].power === 1 ? factors[0].base : undefined;
}

function scaled(sum: Sum, scale: number): Sum {
  if (scale === 1) return sum;
  return sum
    .map(({ coefficient, factors }) => ({ coefficient: coefficient * scale, factors }))
    .filter(({ coefficient }) => coefficient !== 0);
}

/** Joins two sorted lists into one, in which two equals become one item or none. */
function merged<Item>(
  left: readonly Item[],
  right: readonly Item[],
  compare: (a: Item, b: Item) => number,
  combine: (a: Item, b: Item) => Item | undefined,
): Item[] {
  const items: Item[] = [];
  for (let i = 0, j = 0; i < left.length || j < right.length; ) {
    const order = i === left.length ? 1 : j === right.length ? -1 : compare(left[i], right[j]);
    const item = order < 0 ? left[i++] : order > 0 ? right[j++] : combine(left[i++], right[j++]);
    if (item) items.push(item);
  }
  return items;
}
