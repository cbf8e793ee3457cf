import type { Constant } from "../../../core/program/constants.ts";
import type { Forest, Node } from "../../../core/program/forest.ts";
import { callCounter } from "../../../core/program/trees/calls.ts";
import { scramble } from "../../../core/random.ts";
import { type Language, resultOf } from "../language.ts";
import type { ColumnCache, Entry } from "./column-cache.ts";
import type { ColumnFunction } from "./column-function.ts";
import { boxed, type CaseValues, storageOf } from "./columns.ts";

type Key = Pick<Entry, "hashLow" | "hashHigh">;

/** One call of a defined function. Its key stands for its arguments. */
interface Call extends Key {
  readonly values: readonly Entry[];
}

const NO_KEY: Key = { hashLow: 0x243f6a88, hashHigh: 0x13198a2e };

/** The key of a list that has one more item. It is scrambled last, or two equal keys would cancel when applied in turn. */
function extended(key: Key, hashLow: number, hashHigh: number): Key {
  const low = scramble(key.hashLow ^ scramble(key.hashHigh));
  return { hashLow: scramble(low ^ hashLow), hashHigh: scramble(scramble(key.hashHigh + low) ^ hashHigh) };
}

function callWith(values: readonly Entry[]): Call {
  const { hashLow, hashHigh } = values.reduce<Key>(
    (key, value) => extended(key, value.hashLow, value.hashHigh),
    NO_KEY,
  );
  return { hashLow, hashHigh, values };
}

/**
 * Works out a program's output on all the cases, one distinct subtree at a time. A column is kept under a key that
 * covers all that it depends on: the subtree, the arguments of the call that it is in, and the functions that it calls.
 */
export class SubtreeColumns {
  private readonly language: Language;
  private readonly functions: readonly ColumnFunction[];
  private readonly cases: unknown[];
  private readonly cache: ColumnCache;
  /** By defined function: whether it depends on nothing but its arguments. */
  private readonly readsNoCase: boolean[] = [];
  /** By arity: a call whose first rows hold every setting of so many Booleans. */
  private readonly truthTables: Call[] = [];
  // Of the program at hand. `keys[n]` stands for the bodies up to the nth.
  private readonly bodies: Node[] = [];
  private readonly keys: Key[] = [];
  private countCalls: ReturnType<typeof callCounter> = () => 0;

  /** @param functions By symbol. */
  constructor(language: Language, functions: readonly ColumnFunction[], cases: unknown[], cache: ColumnCache) {
    this.language = language;
    this.functions = functions;
    this.cases = cases;
    this.cache = cache;
    for (let body = 0; body < (language.primitives.layout?.definitions ?? 0); body++) {
      this.readsNoCase[body] = language.operations.every(
        ({ branch, kind, calls }) =>
          branch !== body || (calls === undefined ? kind !== "terminal" : this.readsNoCase[calls]),
      );
    }
  }

  /** It is good until the next is asked for. */
  outputsOf(forest: Forest, root: Node): CaseValues {
    const { layout } = forest.primitives;
    this.cache.serve(forest);
    if (!layout) return released(this.hold(forest, root));
    const { definitions, branches, named } = layout;
    this.countCalls = callCounter(forest);
    for (let index = 0; index < definitions; index++) {
      const body = forest.child(root, index);
      this.bodies[index] = body;
      this.keys[index] = extended(
        index > 0 ? this.keys[index - 1] : NO_KEY,
        forest.hashLow(body),
        forest.hashHigh(body),
      );
    }
    if (!named) return released(this.hold(forest, forest.child(root, definitions)));
    const trees = branches
      .slice(definitions)
      .map((_, tree) => this.hold(forest, forest.child(root, definitions + tree)));
    const columns = trees.map((tree) => boxed(released(tree)));
    return this.cases.map((_, row) => resultOf(layout, (tree) => columns[tree][row]));
  }

  private hold(forest: Forest, node: Node, call?: Call): Entry {
    const { cache } = this;
    const argument = call && this.language.operations[forest.symbol(node)].argument;
    if (call && argument !== undefined) {
      call.values[argument].holders++;
      return call.values[argument];
    }
    let low = forest.hashLow(node);
    let high = forest.hashHigh(node);
    let last = this.bodies.length - 1;
    while (last >= 0 && this.countCalls(node, last) === 0) last--;
    if (last >= 0) ({ hashLow: low, hashHigh: high } = extended(this.keys[last], low, high));
    if (call) ({ hashLow: low, hashHigh: high } = extended(call, low, high));
    return cache.hold(low, high) ?? cache.add(low, high, this.compute(forest, node, call));
  }

  private compute(forest: Forest, node: Node, call?: Call): CaseValues {
    const { cache, functions } = this;
    const symbol = forest.symbol(node);
    const { kind, calls } = this.language.operations[symbol];
    if (kind === "constant") return this.filledWith(forest.constant(node));
    if (kind === "terminal") return functions[symbol].over([this.cases], cache.spare);
    const arity = forest.arity(node);
    const children = new Array<Entry>(arity);
    const columns = new Array<CaseValues>(arity);
    for (let slot = 0; slot < arity; slot++) {
      children[slot] = this.hold(forest, forest.child(node, slot), call);
      columns[slot] = children[slot].column;
    }
    const column =
      calls === undefined ? functions[symbol].over(columns, cache.spare) : this.called(forest, calls, children);
    for (let slot = 0; slot < arity; slot++) children[slot].holders--;
    return column;
  }

  private filledWith(value: Constant): CaseValues {
    const { spare } = this.cache;
    if (typeof value === "number") return spare("numbers").fill(value);
    return typeof value === "boolean"
      ? spare("booleans").fill(Number(value))
      : (spare("anything") as unknown[]).fill(value);
  }

  /** A function of nothing but a few Booleans is worked out once, as a truth table, and each call looks its rows up. */
  private called(forest: Forest, definition: number, values: readonly Entry[]): CaseValues {
    const rows = this.cases.length;
    const tabled =
      this.readsNoCase[definition] &&
      1 << values.length <= rows &&
      values.every(({ column }) => column instanceof Uint8Array);
    const body = this.hold(forest, this.bodies[definition], tabled ? this.truthTable(values.length) : callWith(values));
    const source = body.column;
    const column = this.cache.spare(storageOf(source));
    if (tabled) {
      const bits = values.map((value) => value.column as Uint8Array);
      for (let row = 0; row < rows; row++) {
        let setting = 0;
        for (let bit = 0; bit < bits.length; bit++) setting |= bits[bit][row] << bit;
        column[row] = source[setting];
      }
    } else for (let row = 0; row < rows; row++) column[row] = source[row];
    body.holders--;
    return column;
  }

  private truthTable(arity: number): Call {
    this.truthTables[arity] ??= callWith(
      Array.from({ length: arity }, (_, bit) => {
        const column = Uint8Array.from(this.cases, (_, row) => (row >> bit) & 1);
        return { ...extended(NO_KEY, bit, -1), column, bytes: 0, holders: 0, wanted: false };
      }),
    );
    return this.truthTables[arity];
  }
}

function released(entry: Entry): CaseValues {
  entry.holders--;
  return entry.column;
}
