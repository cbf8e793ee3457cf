import { InputError } from "../input-error.ts";
import type { Random } from "../random.ts";
import { type Signature, TypeSystem } from "./type-system.ts";

export interface Primitive extends Signature {
  /** Makes this terminal a random constant: each new node draws a finite value, and prints as that number. */
  readonly draw?: (random: Random) => number;
}

const MAX_ARITY = 16;
const MAX_PRIMITIVES = 65_535;

/** What programs are made of. A primitive's *symbol* is its place in the list. */
export class PrimitiveSet {
  readonly all: readonly Primitive[];
  readonly functions: readonly number[];
  readonly terminals: readonly number[];
  /** The symbol of the random constant, or -1. */
  readonly constant: number;
  readonly maxArity: number;
  readonly types: TypeSystem;
  private readonly functionsByName = new Map<string, number>();
  private readonly terminalsByName = new Map<string, number>();

  /** @param returns The type of a whole program, which makes the set a typed one. */
  constructor(primitives: readonly Primitive[], returns?: string) {
    if (primitives.length > MAX_PRIMITIVES) throw new InputError(`a set holds at most ${MAX_PRIMITIVES} primitives`);
    this.all = [...primitives];
    this.constant = primitives.findIndex(({ draw }) => draw);
    for (const [symbol, primitive] of primitives.entries()) this.register(symbol, primitive);
    this.functions = [...this.functionsByName.values()];
    this.terminals = [...primitives.keys()].filter((symbol) => primitives[symbol].arity === 0);
    if (this.functions.length === 0) throw new InputError("the primitives need at least one function");
    if (this.terminals.length === 0) throw new InputError("the primitives need at least one terminal");
    this.maxArity = primitives.reduce((widest, { arity }) => Math.max(widest, arity), 0);
    this.types = new TypeSystem(primitives, returns);
  }

  // Functions and terminals are named apart, so that a table may have a column called "log".
  functionNamed(name: string): number | undefined {
    return this.functionsByName.get(name);
  }

  terminalNamed(name: string): number | undefined {
    return this.terminalsByName.get(name);
  }

  /** Such as `+/2 x`, or in a typed set `A from f(A, B): A, x: B`. */
  toString(): string {
    const { all, types } = this;
    if (!types.strong) return all.map(({ name, arity }) => (arity > 0 ? `${name}/${arity}` : name)).join(" ");
    const signatures = all.map(({ name, arity, takes, returns }) =>
      arity > 0 ? `${name}(${takes?.join(", ")}): ${returns}` : `${name}: ${returns}`,
    );
    return `${types.names[types.root]} from ${signatures.join(", ")}`;
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }

  private register(symbol: number, { name, arity, draw }: Primitive): void {
    if (!Number.isInteger(arity) || arity < 0 || arity > MAX_ARITY) {
      throw new InputError(`the arity of "${name}" must be a whole number from 0 to ${MAX_ARITY}, not ${arity}`);
    }
    if (draw) {
      if (arity > 0 || symbol !== this.constant)
        throw new InputError(`"${name}": only one terminal may draw constants`);
      return;
    }
    const names = arity > 0 ? this.functionsByName : this.terminalsByName;
    if (names.has(name)) throw new InputError(`two primitives are called "${name}"`);
    names.set(name, symbol);
  }
}
