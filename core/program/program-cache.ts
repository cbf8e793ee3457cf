import { InputError } from "../input-error.ts";
import type { Forest, Node } from "./forest.ts";
import { Program } from "./program.ts";
import { arityFault } from "./typing.ts";

/** Converts between a forest's nodes and `Program`s. It remembers both ways, so a child costs only its new nodes. */
export class ProgramCache {
  private readonly forest: Forest;
  private programs: (Program | undefined)[] = [];
  private readonly nodes = new Map<Program, Node>();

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
        this.nodes.clear();
        for (const [node, was] of survivors.entries()) if (before[was]) this.set(node, before[was]);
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
    this.nodes.set(program, node);
  }

  programAt(node: Node): Program {
    return this.programs[node] ?? Program.detach(this.forest, [node], this)[0];
  }

  /** Unlike `addTo`, it takes a subtree of any type, and leaves the check of types to the caller. */
  nodeOf(program: Program): Node {
    const known = this.nodes.get(program);
    if (known !== undefined) return known;
    if (!(program instanceof Program)) throw new InputError(`a program is needed here, not ${String(program)}`);
    return this.add(program.value ?? program.name, program.children);
  }

  /** A constant, or the primitive of that name over these children. */
  add(label: string | number, children: readonly Program[]): Node {
    const { forest } = this;
    const { primitives } = forest;
    if (typeof label === "number") {
      if (primitives.constant < 0) throw new InputError(`this problem has no constants, so it cannot have ${label}`);
      if (!Number.isFinite(label) || children.length > 0)
        throw new InputError("a constant is a finite number, with no children");
      return forest.addConstant(label);
    }
    const symbol = children.length > 0 ? primitives.functionNamed(label) : primitives.terminalNamed(label);
    if (symbol === undefined)
      throw new InputError(`unknown ${children.length > 0 ? "function" : "terminal"} "${label}"`);
    const fault = arityFault(primitives.all[symbol], children.length);
    if (fault) throw new InputError(fault);
    const nodes = children.map((child) => this.nodeOf(child));
    return forest.add(symbol, nodes);
  }
}
