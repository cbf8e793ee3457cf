import type { Forest, Node } from "../../core/program/forest.ts";
import type { FunctionName } from "../../problems/regression/language.ts";

/** Reads and writes a forest's nodes by the names of their functions. */
export class Syntax {
  readonly forest: Forest;
  /** The symbols of the inputs. */
  readonly inputs: readonly number[];

  constructor(forest: Forest) {
    const { terminals, constant } = forest.primitives;
    this.forest = forest;
    this.inputs = terminals.filter((symbol) => symbol !== constant);
  }

  kindOf(node: Node): FunctionName | "constant" | "input" {
    const { name, arity, draw } = this.forest.primitives.all[this.forest.symbol(node)];
    if (arity > 0) return name as FunctionName;
    return draw ? "constant" : "input";
  }

  has(name: FunctionName): boolean {
    return this.forest.primitives.functionNamed(name) !== undefined;
  }

  /** The set must have the function. */
  apply(name: FunctionName, ...operands: Node[]): Node {
    return this.forest.add(this.forest.primitives.functionNamed(name) as number, operands);
  }

  /** In prefix order. */
  constantsIn(node: Node, found: number[] = []): number[] {
    const { forest } = this;
    if (forest.symbol(node) === forest.primitives.constant) found.push(forest.value(node));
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
