import { InputError } from "../input-error.ts";
import { Forest, type Node } from "./forest.ts";
import type { PrimitiveSet } from "./primitives.ts";
import { nameToken, numberToken, parseInto } from "./text-form.ts";
import type { Type } from "./type-system.ts";
import { arityFault, typeFault } from "./typing.ts";

interface Copies {
  get(node: Node): Program | undefined;
  set(node: Node, program: Program): void;
}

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

  /**
   * Copies programs out of a forest. What they share there, they still share.
   * @param copies Those made by earlier calls, if the forest has not been compacted since.
   */
  static detach(forest: Forest, roots: ArrayLike<Node>, copies: Copies = new Map()): Program[] {
    const copy = (node: Node): Program => {
      let program = copies.get(node);
      if (!program) {
        const children = new Array<Program>(forest.arity(node));
        for (let slot = 0; slot < children.length; slot++) children[slot] = copy(forest.child(node, slot));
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

  /** Builds the program in a forest, whose primitives must have its names, arities and types. */
  addTo(forest: Forest): Node {
    const { primitives } = forest;
    const added = new Map<Program, Node>();

    function build({ name, value, children }: Program): Node {
      if (value !== undefined) {
        if (primitives.constant < 0) refuse(`this problem has no constants, but there is ${numberToken(value)}`);
        return forest.addConstant(value);
      }
      if (children.length === 0)
        return forest.add(primitives.terminalNamed(name) ?? refuse(`unknown terminal "${name}"`));
      const symbol = primitives.functionNamed(name) ?? refuse(`unknown function "${name}"`);
      const fault = arityFault(primitives.all[symbol], children.length);
      if (fault) refuse(fault);
      const parameters = primitives.types.parameters[symbol];
      return forest.add(
        symbol,
        children.map((child, slot) => add(child, parameters[slot], name)),
      );
    }

    function add(program: Program, wanted: Type, taker?: string): Node {
      const node = added.get(program) ?? build(program);
      added.set(program, node);
      const fault = typeFault(forest, node, wanted, taker);
      return fault ? refuse(fault) : node;
    }

    return add(this, primitives.types.root);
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

/** Adds a program, or its text, to a forest. */
export function addProgram(forest: Forest, program: Program | string): Node {
  return program instanceof Program ? program.addTo(forest) : parseInto(forest, String(program));
}

function refuse(cause: string): never {
  throw new InputError(`the program does not fit these primitives: ${cause}`);
}
