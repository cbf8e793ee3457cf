import type { Constant } from "../../program/constants.ts";
import { NO_NODE } from "../../program/forest.ts";
import type { Type } from "../../program/type-system.ts";
import { drawnValues } from "../constant-kinds.ts";
import { detached } from "./behavior.ts";
import type { Sample } from "./sample.ts";
import { type Entry, SubtreeTable } from "./subtree-table.ts";

/** The library has all of a kind's constants if they are few, and otherwise the first ones drawn. */
const CONSTANTS = { few: 24, otherwise: 2 };
/** A subtree that gives no numbers counts as this many tries, as pairs make no use of it. */
const NOT_NUMBERS = 3;
const LARGEST_ENTRY = 21;
const MOST_WEIGHT = 1_000_000;

/**
 * The smallest subtrees that behave differently, found from the terminals up, each size from the smaller ones.
 * What it holds depends only on the sample and on how many subtrees it has tried.
 */
export class Library {
  /** By type, the smallest first. */
  readonly tables: SubtreeTable[];
  readonly byKey = new Map<number, Entry>();
  private readonly sample: Sample;
  /** By type, then size. */
  private readonly bySize: Entry[][][];
  private readonly pending: Iterator<number>;
  tried = 0;
  private weight = 0;

  constructor(sample: Sample) {
    const { names } = sample.forest.primitives.types;
    this.sample = sample;
    this.tables = names.map(() => new SubtreeTable(sample.size, { smallestFirst: true }));
    this.bySize = names.map(() => Array.from({ length: LARGEST_ENTRY + 1 }, () => []));
    this.addTerminals();
    this.pending = this.candidates();
  }

  extend(tries: number): void {
    while (this.tried + NOT_NUMBERS <= tries && this.weight < MOST_WEIGHT) {
      const { done, value } = this.pending.next();
      if (done) return;
      this.tried += value;
    }
  }

  private addTerminals(): void {
    const { sample } = this;
    const { all, terminals } = sample.forest.primitives;
    for (const symbol of terminals) {
      if (!all[symbol].draw) this.offer(symbol, [], 1);
      else {
        const drawn = drawnValues(all[symbol]);
        for (const value of drawn.length <= CONSTANTS.few ? drawn : drawn.slice(0, CONSTANTS.otherwise))
          this.offer(symbol, [], 1, value);
      }
    }
  }

  /** The functions take turns, so that a size that is never finished still has some of each. */
  private *candidates(): Generator<number> {
    const { functions, types } = this.sample.forest.primitives;
    for (let size = 2; size <= LARGEST_ENTRY; size++) {
      const turns = new Map(functions.map((symbol) => [symbol, this.argumentsFor(types.parameters[symbol], size - 1)]));
      while (turns.size > 0) {
        for (const [symbol, choices] of turns) {
          const { done, value } = choices.next();
          if (done) turns.delete(symbol);
          else yield this.offer(symbol, value, size);
        }
      }
    }
  }

  private *argumentsFor([type, ...others]: readonly Type[], nodes: number): Generator<Entry[]> {
    if (others.length === 0) for (const entry of this.bySize[type][nodes]) yield [entry];
    const even = nodes / (others.length + 1);
    const sizes = Array.from({ length: others.length > 0 ? nodes - others.length : 0 }, (_, index) => index + 1);
    // Arguments of like size make the fewest combinations, so they come first.
    for (const size of sizes.sort((a, b) => Math.abs(a - even) - Math.abs(b - even))) {
      if (this.bySize[type][size].length === 0) continue;
      for (const rest of this.argumentsFor(others, nodes - size))
        for (const entry of this.bySize[type][size]) yield [entry, ...rest];
    }
  }

  /** Gives how many tries it counts as. */
  private offer(symbol: number, children: readonly Entry[], size: number, constant?: Constant): number {
    const { sample } = this;
    const args = children.map(({ behavior }) => behavior.values);
    const values = constant === undefined ? sample.apply(symbol, args) : sample.constant(constant);
    const found = sample.behaviorOf(symbol, values);
    const tries = found?.values instanceof Float64Array ? 1 : NOT_NUMBERS;
    if (!found || this.byKey.has(found.key)) return tries;
    const entry = { behavior: detached(found), size, symbol, children, constant: constant ?? null, node: NO_NODE };
    const type = sample.forest.primitives.types.results[symbol];
    this.byKey.set(found.key, entry);
    this.tables[type].entries.push(entry);
    this.bySize[type][size].push(entry);
    this.weight += found.weight;
    return tries;
  }
}
