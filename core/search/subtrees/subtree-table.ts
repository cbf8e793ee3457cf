import type { Constant } from "../../program/constants.ts";
import { type Forest, NO_NODE, type Node } from "../../program/forest.ts";
import { type Behavior, bitsOf } from "./behavior.ts";

/** A subtree with its behaviour. One of the library's is spelt out, and one of the population's is a `node`. */
export interface Entry {
  readonly behavior: Behavior;
  readonly size: number;
  readonly symbol: number;
  readonly children: readonly Entry[];
  readonly constant: Constant;
  readonly node: Node;
}

export function nodeOf(forest: Forest, { node, symbol, children, constant }: Entry): Node {
  if (node !== NO_NODE) return node;
  if (forest.primitives.drawn[symbol]) return forest.addConstant(constant, 0, symbol);
  return forest.add(
    symbol,
    children.map((child) => nodeOf(forest, child)),
  );
}

/** A search reads no further into a table than this. Later entries are found only by `withStart`. */
export const MOST_SEARCHED = 2048;

const single = new Float32Array(1);
const singleWord = new Int32Array(single.buffer);

function wordOf(value: number): number {
  single[0] = value + 0;
  return singleWord[0];
}

function keyOfStart(first: number, second: number, third: number): number {
  const two = Math.imul(wordOf(first) ^ (wordOf(first) >>> 15), 0x2c1b3c6d) + wordOf(second);
  return (Math.imul(two ^ (two >>> 13), 0x297a2d39) + wordOf(third) + (wordOf(third) >> 12)) % 0x3fffffff;
}

/** Subtrees of one type. Their values are laid out for searching when that is first asked for. */
export class SubtreeTable {
  readonly entries: Entry[] = [];
  private readonly cases: number;
  private readonly words: number;
  private table = new Float64Array(0);
  private tabled = 0;
  private bitTable = new Int32Array(0);
  private bitTabled = 0;
  private readonly byStart = new Map<number, Entry>();
  private indexed = 0;
  /** How far apart the cases are in `codes`. */
  readonly stride: number;
  readonly smallestFirst: boolean;

  /** @param most How many entries it will have, if that is known. */
  constructor(cases: number, { most = MOST_SEARCHED, smallestFirst = false }) {
    this.smallestFirst = smallestFirst;
    this.cases = cases;
    this.words = (cases + 31) >> 5;
    // Odd, so that the cases of an entry do not compete for one place in the processor's cache.
    this.stride = Math.min(most, MOST_SEARCHED) | 9;
  }

  get searchable(): number {
    return Math.min(this.entries.length, MOST_SEARCHED);
  }

  /** Case by case, and within each entry by entry, so that a search that gives up early reads few cases. */
  codes(): Float64Array {
    const { cases, stride } = this;
    if (this.tabled === 0) this.table = new Float64Array(cases * stride);
    for (const { table } = this; this.tabled < this.searchable; this.tabled++) {
      const { codes } = this.entries[this.tabled].behavior;
      for (let at = 0; at < cases; at++) table[at * stride + this.tabled] = codes[at];
    }
    return this.table;
  }

  /** Entry by entry, 32 cases to a word. */
  bits(): Int32Array {
    const { words } = this;
    if (this.bitTabled === 0) this.bitTable = new Int32Array(words * this.stride);
    for (; this.bitTabled < this.searchable; this.bitTabled++) {
      const bits = bitsOf(this.entries[this.bitTabled].behavior);
      for (let word = 0; bits && word < words; word++) this.bitTable[this.bitTabled * words + word] = bits[word];
    }
    return this.bitTable;
  }

  /** The first entry whose values on the first three cases seem to be these. */
  withStart(first: number, second: number, third: number): Entry | undefined {
    for (; this.indexed < this.entries.length; this.indexed++) {
      const entry = this.entries[this.indexed];
      const { codes } = entry.behavior;
      const key = keyOfStart(codes[0], codes[1], codes[2]);
      if (!this.byStart.has(key)) this.byStart.set(key, entry);
    }
    return this.byStart.get(keyOfStart(first, second, third));
  }
}
