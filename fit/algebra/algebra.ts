import type { Forest, Node } from "../../core/program/forest.ts";
import { applied } from "../../problems/regression/kernel/kernel.ts";
import type { SumAlgebra } from "../../problems/regression/regression-function.ts";
import { constant, type Factor, hasValue, type Sum, scaled, type Term } from "../../problems/regression/sum.ts";
import { hasNumerator, writeSum, writeTerm } from "./sums.ts";
import { Syntax } from "./syntax.ts";

/**
 * Simplifies formulas: folds constants, collects like terms, cancels factors, and moves constants outward, where they
 * merge. The value stays the same up to rounding, wherever the original has one. It never multiplies sums out.
 */
export class Algebra implements SumAlgebra {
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
    const record = this.syntax.recordOf(node);
    if (!record) return this.syntax.isConstant(node) ? constant(forest.value(node)) : whole(node);
    const x = this.sumOf(forest.child(node, 0));
    const y = this.sumOf(forest.child(node, record.arity - 1));
    if (record.expand) return record.expand(this, x, y);
    if (isConstant(x) && isConstant(y))
      return constant(applied(record.kernel, x[0]?.coefficient ?? 0, y[0]?.coefficient ?? 0));
    return record.simplify?.(this, x, y) ?? this.call(record.name, ...[x, y].slice(0, record.arity));
  }

  has(name: string): boolean {
    return this.syntax.has(name);
  }

  call(name: string, ...operands: Sum[]): Sum {
    return whole(this.syntax.apply(name, ...operands.map((sum) => writeSum(this.syntax, sum))));
  }

  inverse(sum: Sum): Sum {
    const { coefficient, factors } = this.asTerm(sum);
    return [{ coefficient: 1 / coefficient, factors: factors.map(({ base, power }) => ({ base, power: -power })) }];
  }

  inside(name: string, sum: Sum): Sum | undefined {
    const base = sum.length === 1 && sum[0].coefficient === 1 ? loneBase(sum[0]) : undefined;
    if (base === undefined || this.syntax.recordOf(base)?.name !== name) return undefined;
    return this.sumOf(this.forest.child(base, 0));
  }

  plus(left: Sum, right: Sum): Sum {
    const order = (a: Term, b: Term): number => this.compareTerms(a, b);
    return merged(left, right, order, (a, b) => {
      const coefficient = a.coefficient + b.coefficient;
      return coefficient === 0 ? undefined : { coefficient, factors: a.factors };
    });
  }

  times(left: Sum, right: Sum): Sum {
    const [a, b] = [this.asTerm(left), this.asTerm(right)];
    const order = (x: Factor, y: Factor): number => this.compare(x.base, y.base);
    const factors = merged(a.factors, b.factors, order, ({ base, power }, other) =>
      power + other.power === 0 ? undefined : { base, power: power + other.power },
    );
    return this.asSum({ coefficient: a.coefficient * b.coefficient, factors });
  }

  /** A sum becomes one factor. If all its terms have coefficients, one of those moves out. */
  asTerm(sum: Sum): Term {
    if (sum.length <= 1) return sum[0] ?? { coefficient: 0, factors: [] };
    const candidates = sum.filter(hasNumerator);
    const scale = candidates.length === 0 || candidates.some(isBare) ? 1 : Math.abs(candidates[0].coefficient);
    const rest = sum.map(({ coefficient, factors }) => ({ coefficient: coefficient / scale, factors }));
    if (!hasValue(rest)) return { coefficient: Number.NaN, factors: [] };
    return { coefficient: scale, factors: [{ base: writeSum(this.syntax, rest), power: 1 }] };
  }

  /** A multiple of a sum is spread over its terms, unless that would take more constants. */
  asSum(term: Term): Sum {
    if (term.coefficient === 0) return [];
    const base = loneBase(term);
    const kind = base === undefined ? undefined : this.syntax.recordOf(base)?.name;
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

const whole = (base: Node): Sum => [{ coefficient: 1, factors: [{ base, power: 1 }] }];
const isConstant = (sum: Sum): boolean => sum.every(({ factors }) => factors.length === 0);
const isBare = ({ coefficient }: Term): boolean => Math.abs(coefficient) === 1;

function loneBase({ factors }: Term): Node | undefined {
  return factors.length === 1 && factors[0].power === 1 ? factors[0].base : undefined;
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
