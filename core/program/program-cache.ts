import { InputError } from "../input-error.ts";
import type { Constant } from "./constants.ts";
import type { Forest, Node } from "./forest.ts";
import { Program } from "./program.ts";
import { kindOf } from "./text/text-form.ts";
import { arityFault } from "./typing.ts";

/** A primitive's name, a number of the only kind of constant, or a constant with the name of its kind. */
export type Label = string | number | { readonly name: string; readonly constant: Constant };

/** Converts between a forest's nodes and `Program`s. It remembers both ways, so a child costs only its new nodes. */
export class ProgramCache {
  private readonly forest: Forest;
  private programs: (Program | undefined)[] = [];

  static of(forest: Forest): ProgramCache {
    return forest.cached("programs", () => new ProgramCache(forest));
  }

  private constructor(forest: Forest) {
    this.forest = forest;
    forest.listen({
      grown() {},
      compacted: (survivors) => {
        const before = this.programs;
        this.programs = [];
        for (let node = 0; node < survivors.length; node++) {
          const program = before[survivors[node]];
          if (program) this.set(Program.nodeOf(program, node), program);
        }
      },
    });
  }

  get(node: Node): Program | undefined {
    return this.programs[node];
  }

  set(node: Node, program: Program): void {
    // An array with gaps would turn into a slow dictionary.
    while (this.programs.length < node) this.programs.push(undefined);
    this.programs[node] = program;
  }

  programAt(node: Node): Program {
    return Program.copyOf(this.forest, node, this);
  }

  /** Unlike `addTo`, it takes a subtree of any type, and leaves the check of types to the caller. */
  nodeOf(program: Program): Node {
    if (!(program instanceof Program)) throw new InputError(`a program is needed here, not ${String(program)}`);
    const known = Program.nodeOf(program);
    if (this.programs[known] === program) return known;
    const { name, constant } = program;
    const value = this.forest.primitives.kinds.length === 1 ? program.value : undefined;
    return this.add(constant === undefined ? name : (value ?? { name, constant }), program.children);
  }

  /** A constant, or the primitive of that name over these children. */
  add(label: Label, children: readonly Program[]): Node {
    const { forest } = this;
    const { primitives } = forest;
    if (typeof label !== "string") {
      const { name, constant } = typeof label === "number" ? { name: undefined, constant: label } : { ...label };
      if (primitives.constant < 0) throw new InputError(`this problem has no constants, so it cannot have ${constant}`);
      if ((typeof constant === "number" && !Number.isFinite(constant)) || children.length > 0)
        throw new InputError("a constant is a finite number or another JSON value, with no children");
      const kind = kindOf(primitives, constant, name);
      if (typeof kind === "string") throw new InputError(kind);
      return forest.addConstant(constant, 0, kind);
    }
    const symbol = children.length > 0 ? primitives.functionNamed(label) : primitives.terminalNamed(label);
    if (symbol === undefined)
      throw new InputError(`unknown ${children.length > 0 ? "function" : "terminal"} "${label}"`);
    const fault = arityFault(primitives.all[symbol], children.length);
    if (fault) throw new InputError(fault);
    const nodes = children.map((child) => this.nodeOf(child));
    if (symbol === primitives.tuple) return forest.add(symbol, nodes.map(this.inBranch, this));
    return forest.add(symbol, nodes);
  }

  /** The subtree in the symbols of one of several trees, as far as that tree has its names. */
  inBranch(node: Node, branch: number): Node {
    const { forest } = this;
    const { primitives } = forest;
    if (!primitives.layout) return node;
    const { name, arity, draw } = primitives.all[forest.symbol(node)];
    const named = draw ? primitives.constantNamed : arity > 0 ? primitives.functionNamed : primitives.terminalNamed;
    const symbol = named.call(primitives, name, branch);
    if (symbol === undefined || symbol === primitives.tuple) return node;
    const children = Array.from({ length: arity }, (_, slot) => this.inBranch(forest.child(node, slot), branch));
    if (symbol === forest.symbol(node) && children.every((child, slot) => child === forest.child(node, slot)))
      return node;
    const tag = forest.tag(node);
    return draw ? forest.addConstant(forest.constant(node), tag, symbol) : forest.add(symbol, children, tag);
  }
}
