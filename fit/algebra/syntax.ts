import type { Forest, Node } from "../../core/program/forest.ts";
import { RegressionPrimitives } from "../../problems/regression/primitives.ts";
import type { RegressionFunction } from "../../problems/regression/regression-function.ts";

/** Reads and writes a forest's nodes by the names of their functions. */
export class Syntax {
  readonly forest: Forest;
  /** The symbols of the inputs. */
  readonly inputs: readonly number[];
  readonly records: readonly RegressionFunction[];

  constructor(forest: Forest) {
    if (!(forest.primitives instanceof RegressionPrimitives))
      throw new TypeError("a formula needs the primitives of a regression");
    const { terminals, constant, records } = forest.primitives;
    this.records = records;
    this.forest = forest;
    this.inputs = terminals.filter((symbol) => symbol !== constant);
  }

  /** The function at the top of a subtree, unless that is a terminal. */
  recordOf(node: Node): RegressionFunction | undefined {
    return this.forest.arity(node) > 0 ? this.records[this.forest.symbol(node)] : undefined;
  }

  isConstant(node: Node): boolean {
    return this.forest.symbol(node) === this.forest.primitives.constant;
  }

  has(name: string): boolean {
    return this.forest.primitives.functionNamed(name) !== undefined;
  }

  /** The set must have the function. */
  apply(name: string, ...operands: Node[]): Node {
    return this.forest.add(this.forest.primitives.functionNamed(name) as number, operands);
  }

  childrenOf(node: Node): Node[] {
    return Array.from({ length: this.forest.arity(node) }, (_, slot) => this.forest.child(node, slot));
  }

  product(factors: readonly Node[]): Node {
    return factors.reduce((left, right) => this.apply("*", left, right));
  }

  /** In prefix order. */
  constantsIn(node: Node, found: number[] = []): number[] {
    const { forest } = this;
    if (this.isConstant(node)) found.push(forest.value(node));
    for (let slot = 0; slot < forest.arity(node); slot++) this.constantsIn(forest.child(node, slot), found);
    return found;
  }

  /** The same shapes with other constants, which are given in prefix order. */
  withConstants(roots: readonly Node[], values: ArrayLike<number>): Node[] {
    const { forest } = this;
    let next = 0;
    const rebuilt = (node: Node): Node => {
      const symbol = forest.symbol(node);
      if (symbol === forest.primitives.constant) return forest.addConstant(values[next++]);
      const before = next;
      const children: Node[] = [];
      for (let slot = 0; slot < forest.arity(node); slot++) children.push(rebuilt(forest.child(node, slot)));
      return next === before ? node : forest.add(symbol, children);
    };
    return roots.map(rebuilt);
  }
}
