import { InputError } from "../input-error.ts";
import type { Random } from "../random.ts";
import type { Constant } from "./constants.ts";
import { type Signature, type Type, TypeSystem } from "./type-system.ts";

export interface Primitive extends Signature {
  /** Makes this terminal a kind of random constant: each new node draws its value. */
  readonly draw?: (random: Random) => Constant;
  /** Whether such a constant may be any JSON value. @default false: only a finite number */
  readonly json?: boolean;
  /** Set for a call of a defined function: the branch that is its body. */
  readonly calls?: number;
  /** Set for a defined function's argument: its place. */
  readonly argument?: number;
}

/** How a program of several trees is laid out. */
export interface Layout {
  /** The children of its root: the bodies of its defined functions, then the trees that give its results. */
  readonly branches: readonly string[];
  /** How many of them are bodies. */
  readonly definitions: number;
  /** Whether a program's result is an object with each tree's value, rather than its one tree's. */
  readonly named: boolean;
  /** The most nodes that a program may have, with a function's body counted again for each call. */
  readonly maxExpandedSize: number;
}

export const MAX_ARITY = 16;
const MAX_PRIMITIVES = 65_535;

/** By name, then by branch. */
type Names = Map<string, number[]>;

/** What programs are made of. A primitive's *symbol* is its place in the list. */
export class PrimitiveSet {
  readonly all: readonly Primitive[];
  readonly functions: readonly number[];
  readonly terminals: readonly number[];
  /** The symbol of the first kind of random constant, or -1. */
  readonly constant: number;
  /** By symbol: 1 for a kind of random constant. */
  readonly drawn: Uint8Array;
  /** The names of the kinds of random constant. */
  readonly kinds: readonly string[];
  /** The symbol at the root of a program of several trees, or -1. It adds nothing to a depth. */
  readonly tuple: number;
  readonly layout?: Layout;
  readonly maxArity: number;
  readonly types: TypeSystem;
  private readonly functionsByName: Names = new Map();
  private readonly terminalsByName: Names = new Map();
  private readonly constantsByName: Names = new Map();

  /** @param returns The type of a whole program, which makes the set a typed one. */
  constructor(primitives: readonly Primitive[], returns?: string, layout?: Layout) {
    if (primitives.length > MAX_PRIMITIVES) throw new InputError(`a set holds at most ${MAX_PRIMITIVES} primitives`);
    this.all = [...primitives];
    this.constant = primitives.findIndex(({ draw }) => draw);
    this.drawn = Uint8Array.from(primitives, ({ draw }) => (draw ? 1 : 0));
    this.tuple = primitives.findIndex(({ tuple }) => tuple);
    this.layout = layout;
    for (const [symbol, primitive] of primitives.entries()) this.register(symbol, primitive);
    this.kinds = [...this.constantsByName.keys()];
    this.functions = [...primitives.keys()].filter((symbol) => primitives[symbol].arity > 0);
    this.terminals = [...primitives.keys()].filter((symbol) => primitives[symbol].arity === 0);
    if (this.functions.length === 0) throw new InputError("the primitives need at least one function");
    if (this.terminals.length === 0) throw new InputError("the primitives need at least one terminal");
    this.refuseLookalikes();
    this.maxArity = primitives.reduce((widest, { arity }) => Math.max(widest, arity), 0);
    this.types = new TypeSystem(primitives, returns);
  }

  // Functions and terminals are named apart, so that a table may have a column called "log".
  /** @param branch Where there are several trees, each has symbols of its own. @default the first that has the name */
  functionNamed(name: string, branch?: number): number | undefined {
    return symbolIn(this.functionsByName, name, branch);
  }

  terminalNamed(name: string, branch?: number): number | undefined {
    return symbolIn(this.terminalsByName, name, branch);
  }

  constantNamed(kind: string, branch?: number): number | undefined {
    return symbolIn(this.constantsByName, kind, branch);
  }

  /** The branch whose subtrees have this type: 0 if a program is one tree. */
  branchOf(type: Type): number {
    return this.all[this.types.within(Number.POSITIVE_INFINITY).all[type][0]].branch ?? 0;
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

  private register(symbol: number, { name, arity, draw, branch = 0 }: Primitive): void {
    if (!Number.isInteger(arity) || arity < 0 || arity > MAX_ARITY) {
      throw new InputError(`the arity of "${name}" must be a whole number from 0 to ${MAX_ARITY}, not ${arity}`);
    }
    if (draw && arity > 0) throw new InputError(`"${name}": only a terminal may draw constants`);
    const names = draw ? this.constantsByName : arity > 0 ? this.functionsByName : this.terminalsByName;
    const symbols = names.get(name) ?? [];
    if (branch in symbols)
      throw new InputError(`two ${draw ? "kinds of constant" : "primitives"} are called "${name}"`);
    symbols[branch] = symbol;
    names.set(name, symbols);
  }

  /** A constant is written as `kind:value`, unless it is a number of the only kind. */
  private refuseLookalikes(): void {
    for (const name of this.terminalsByName.keys()) {
      const [, kind, value] = /^([^:]+):([^\s()"]+)$/.exec(name) ?? [];
      if (this.constantsByName.has(kind) && (this.kinds.length > 1 || /^(true|false|null|[[{].*)$/.test(value)))
        throw new InputError(`the terminal "${name}" would read as a constant of the kind "${kind}": rename one`);
    }
  }
}

function symbolIn(names: Names, name: string, branch?: number): number | undefined {
  const symbols = names.get(name);
  return branch === undefined ? symbols?.find(() => true) : symbols?.[branch];
}
