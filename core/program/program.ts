import { Forest, type Node } from "./forest.ts";
import type { PrimitiveSet } from "./primitives.ts";
import { nameToken, numberToken, parseInto } from "./text-form.ts";

/** An immutable tree that belongs to no forest. It prints, also in JSON, as its s-expression. */
export class Program {
  readonly name: string;
  /** Set for a constant. */
  readonly value: number | undefined;
  readonly children: readonly Program[];
  readonly size: number;
  readonly depth: number;

  private constructor(forest: Forest, node: Node, children: readonly Program[]) {
    const symbol = forest.symbol(node);
    this.name = forest.primitives.all[symbol].name;
    this.value = symbol === forest.primitives.constant ? forest.value(node) : undefined;
    this.children = Object.freeze(children);
    this.size = forest.size(node);
    this.depth = forest.depth(node);
    Object.freeze(this);
  }

  /** Copies programs out of a forest. What they share there, they still share. */
  static detach(forest: Forest, roots: ArrayLike<Node>): Program[] {
    const copies = new Map<Node, Program>();
    const copy = (node: Node): Program => {
      let program = copies.get(node);
      if (!program) {
        const children = Array.from({ length: forest.arity(node) }, (_, slot) => copy(forest.child(node, slot)));
        program = new Program(forest, node, children);
        copies.set(node, program);
      }
      return program;
    };
    return Array.from(roots, copy);
  }

  static parse(primitives: PrimitiveSet, text: string): Program {
    const forest = new Forest(primitives);
    return Program.detach(forest, [parseInto(forest, text)])[0];
  }

  toString(): string {
    if (this.value !== undefined) return numberToken(this.value);
    let text = nameToken(this.name);
    for (const child of this.children) text += ` ${child.toString()}`;
    return this.children.length > 0 ? `(${text})` : text;
  }

  toJSON(): string {
    return this.toString();
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }
}
