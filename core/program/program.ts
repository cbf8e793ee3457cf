import { InputError } from "../input-error.ts";
import { type Constant, constantText } from "./constants.ts";
import { Forest, type Node } from "./forest.ts";
import type { PrimitiveSet } from "./primitives.ts";
import { constantToken, kindOf, nameToken, parseInto, unknownName } from "./text/text-form.ts";
import { expansionFault } from "./trees/calls.ts";
import type { Type } from "./type-system.ts";
import { arityFault, typeFault } from "./typing.ts";

interface Copies {
  get(node: Node): Program | undefined;
  set(node: Node, program: Program): void;
}

/** An immutable tree that belongs to no forest. It prints, also in JSON, as its s-expression. */
export class Program {
  /** For a constant, the name of its kind. */
  readonly name: string;
  /** Set for a constant. */
  readonly constant: Constant | undefined;
  /** Set for a constant that is a number. */
  readonly value: number | undefined;
  readonly children: readonly Program[];
  readonly size: number;
  readonly depth: number;
  /** Whether it is a number of its set's only kind, and so is written without that. */
  readonly #bare: boolean;
  #node: Node;

  private constructor(forest: Forest, node: Node, children: readonly Program[]) {
    const symbol = forest.symbol(node);
    this.name = forest.primitives.all[symbol].name;
    this.constant = forest.isConstant(node) ? forest.constant(node) : undefined;
    this.value = typeof this.constant === "number" ? this.constant : undefined;
    this.#bare = this.value !== undefined && forest.primitives.kinds.length === 1;
    this.children = Object.freeze(children);
    this.size = forest.size(node);
    this.depth = forest.depth(node);
    this.#node = node;
    Object.freeze(this);
  }

  /**
   * Copies programs out of a forest. What they share there, they still share.
   * @param copies Those made by earlier calls, if the forest has not been compacted since.
   */
  static detach(forest: Forest, roots: ArrayLike<Node>, copies: Copies = new Map()): Program[] {
    return Array.from(roots, (root) => Program.copyOf(forest, root, copies));
  }

  /** @internal One of `detach`'s programs. */
  static copyOf(forest: Forest, node: Node, copies: Copies): Program {
    let program = copies.get(node);
    if (!program) {
      const children = new Array<Program>(forest.arity(node));
      for (let slot = 0; slot < children.length; slot++)
        children[slot] = Program.copyOf(forest, forest.child(node, slot), copies);
      program = new Program(forest, node, children);
      copies.set(node, program);
    }
    return program;
  }

  /** @internal Where a program last lay in the forest that it came from, which spares a map from programs to nodes. */
  static nodeOf(program: Program, movedTo?: Node): Node {
    program.#node = movedTo ?? program.#node;
    return program.#node;
  }

  static parse(primitives: PrimitiveSet, text: string): Program {
    const forest = new Forest(primitives);
    return Program.detach(forest, [parseInto(forest, text)])[0];
  }

  /** Builds the program in a forest, whose primitives must have its names, arities and types. */
  addTo(forest: Forest): Node {
    const { primitives } = forest;
    const added = new Map<Program, Node>();

    function build(program: Program, wanted: Type): Node {
      const { name, constant, children } = program;
      if (constant !== undefined) {
        const kind = kindOf(primitives, constant, program.#bare ? undefined : name, wanted);
        return typeof kind === "string" ? refuse(kind) : forest.addConstant(constant, 0, kind);
      }
      const branch = primitives.branchOf(wanted);
      const unknown = (what: string): never => refuse(unknownName(primitives, what, name, branch));
      if (children.length === 0) return forest.add(primitives.terminalNamed(name, branch) ?? unknown("terminal"));
      const symbol = primitives.functionNamed(name, branch) ?? unknown("function");
      const fault = arityFault(primitives.all[symbol], children.length);
      if (fault) refuse(fault);
      const parameters = primitives.types.parameters[symbol];
      return forest.add(
        symbol,
        children.map((child, slot) => add(child, parameters[slot], name)),
      );
    }

    function add(program: Program, wanted: Type, taker?: string): Node {
      const node = added.get(program) ?? build(program, wanted);
      added.set(program, node);
      const fault = typeFault(forest, node, wanted, taker);
      return fault ? refuse(fault) : node;
    }

    const root = add(this, primitives.types.root);
    const fault = expansionFault(forest, root);
    return fault ? refuse(fault) : root;
  }

  toString(): string {
    if (this.constant !== undefined)
      return this.#bare ? constantText(this.constant) : constantToken(this.name, this.constant);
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
