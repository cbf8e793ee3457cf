import { InputError } from "../input-error.ts";

/** What the types need to know of a primitive. */
export interface Signature {
  readonly name: string;
  /** How many arguments it takes: 0 for a terminal. */
  readonly arity: number;
  /** In a typed set: the names of its arguments' types, and of its result's. */
  readonly takes?: readonly string[];
  readonly returns?: string;
  /** In a set of several trees: the one that it belongs to. */
  readonly branch?: number;
  /** Whether it is the root that holds those trees. */
  readonly tuple?: boolean;
}

/** A type, as its place in `TypeSystem.names`. */
export type Type = number;

const MAX_TYPES = 100;

/** The one type of a set whose primitives name none. */
export const UNTYPED = "any";

/** What may stand at the top of a subtree that has to fit within some depth. Each list is by type, of symbols. */
interface Level {
  readonly all: readonly (readonly number[])[];
  readonly functions: readonly (readonly number[])[];
  /** The symbol that starts the smallest such subtree, and its size: infinite if there is none. */
  readonly smallest: readonly { readonly symbol: number; readonly size: number }[];
}

/** Montana's strong typing: which primitives fit where, and how deep a tree of each type has to be. */
export class TypeSystem {
  readonly names: readonly string[];
  /** The type of a whole program. */
  readonly root: Type = 0;
  /** False if there is only one type, so that anything fits anywhere. */
  readonly strong: boolean;
  /** By symbol. */
  readonly results: readonly Type[];
  readonly parameters: readonly (readonly Type[])[];
  /** By depth, from 0 up to the depth past which nothing changes. */
  private readonly levels: Level[] = [];
  private readonly tuple: number;

  constructor(primitives: readonly Signature[], root?: string) {
    const signatures = primitives.map((primitive) => signatureOf(primitive, root));
    this.names = [...new Set([root ?? UNTYPED, ...signatures.flat()])];
    this.tuple = primitives.findIndex(({ tuple }) => tuple);
    if (this.names.length > (this.tuple < 0 ? MAX_TYPES : 1 + MAX_TYPES * primitives[this.tuple].arity))
      throw new InputError(`a set holds at most ${MAX_TYPES} types`);
    this.strong = this.names.length > 1;
    this.results = signatures.map(([result]) => this.names.indexOf(result));
    this.parameters = signatures.map(([, ...takes]) => takes.map((name) => this.names.indexOf(name)));
    this.findLevels();
    this.refuseDeadEnds(primitives);
  }

  /** What may start a subtree of the type that is to be at most `depth` deep. */
  within(depth: number): Level {
    return this.levels[Math.min(depth, this.levels.length - 1)];
  }

  /** How deep the children of a primitive may be, if it may be `depth` deep. The root of several trees takes no level. */
  below(symbol: number, depth: number): number {
    return symbol === this.tuple ? depth : depth - 1;
  }

  /** The least depth of a tree of the type: 1 if it has a terminal. */
  shallowest(type: Type): number {
    let depth = 1;
    while (this.levels[depth].all[type].length === 0) depth++;
    return depth;
  }

  /** Ends within one level for each type, as a smallest tree never repeats a type on the way down. */
  private findLevels(): void {
    let sizes = this.names.map(() => Number.POSITIVE_INFINITY);
    this.levels.push(this.levelOf(() => Number.POSITIVE_INFINITY));
    for (let settled = false; !settled; ) {
      const below = sizes;
      const level = this.levelOf((symbol) => this.parameters[symbol].reduce((sum, type) => sum + below[type], 1));
      this.levels.push(level);
      sizes = level.smallest.map(({ size }) => size);
      settled = sizes.every((size, type) => size === below[type]);
    }
  }

  private levelOf(leastSize: (symbol: number) => number): Level {
    const all = this.names.map((): number[] => []);
    const smallest = this.names.map(() => ({ symbol: -1, size: Number.POSITIVE_INFINITY }));
    for (const [symbol, type] of this.results.entries()) {
      // The root of several trees comes last, so their sizes at this same level are known.
      const size =
        symbol === this.tuple
          ? this.parameters[symbol].reduce((sum, tree) => sum + smallest[tree].size, 1)
          : leastSize(symbol);
      if (Number.isFinite(size)) all[type].push(symbol);
      if (size < smallest[type].size) smallest[type] = { symbol, size };
    }
    const functions = all.map((symbols) => symbols.filter((symbol) => this.parameters[symbol].length > 0));
    return { all, functions, smallest };
  }

  /** A type that cannot be built or is never asked for is nearly always a misspelling. */
  private refuseDeadEnds(primitives: readonly Signature[]): void {
    const { names, results, parameters } = this;
    const unreturned = names.findIndex((_, type) => !results.includes(type));
    if (unreturned >= 0) {
      const taker = primitives[parameters.findIndex((types) => types.includes(unreturned))];
      const wanted = unreturned === this.root ? "a program must return" : `"${taker.name}" takes`;
      throw new InputError(`no primitive returns the type "${names[unreturned]}", which ${wanted}`);
    }
    const { all } = this.within(Number.POSITIVE_INFINITY);
    const endless = names.filter((_, type) => all[type].length === 0).map((name) => `"${name}"`);
    if (endless.length > 0) {
      throw new InputError(
        `no tree of the type ${endless.join(" or ")} can end: add a terminal, or a function of other types, that returns it`,
      );
    }
    const reached = new Set([this.root]);
    for (const type of reached)
      for (const symbol of all[type]) for (const next of parameters[symbol]) reached.add(next);
    const unused = results.findIndex((type) => !reached.has(type));
    if (unused >= 0) {
      throw new InputError(
        `"${primitives[unused].name}" returns the type "${names[results[unused]]}", which has no place in a program of the type "${names[this.root]}"`,
      );
    }
  }
}

/** The result's type, then the arguments'. */
function signatureOf({ name, arity, takes = [], returns }: Signature, root?: string): string[] {
  if (root === undefined) {
    if (returns === undefined && takes.length === 0) return Array(1 + arity).fill(UNTYPED);
    throw new InputError(`"${name}" has types, so the set must name the type that a program returns`);
  }
  if (returns === undefined) throw new InputError(`"${name}" must name the type that it returns, as the set is typed`);
  if (takes.length !== arity) throw new InputError(`"${name}" has ${arity} arguments but types for ${takes.length}`);
  return [returns, ...takes];
}
