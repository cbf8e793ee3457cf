import { scramble } from "../random.ts";
import { type Constant, ConstantTable, NOT_A_NUMBER } from "./constants.ts";
import type { PrimitiveSet } from "./primitives.ts";

/** A subtree, as an index into one forest. It never leaves that forest's actor, and compaction renumbers it. */
export type Node = number;

export const NO_NODE: Node = -1;

export const STALE_NODE = "keep no node from one call to the next, as the forest renumbers them";

/** Keeps data by node, and so must follow when the forest grows or renumbers. */
export interface ForestListener {
  grown(capacity: number): void;
  /** Node `n` is the one that was `survivors[n]`. The survivors ascend. */
  compacted(survivors: Int32Array): void;
}

// A node is one record of 32-bit words, so that visiting it touches one cache line.
const HEADER = 0; // symbol: 16 bits, arity: 5 bits, depth: 10 bits
const SIZE = 1;
const FUNCTIONS = 2;
const HASH_LOW = 3;
const HASH_HIGH = 4;
const FIRST_PARENT = 5; // the first node whose youngest child this is
const SLOTS = 6; // the children, or the two halves of a constant; then, in a tagged forest, two words of tag

const TAG_SPLIT = 2 ** 24;

const DEEPEST_RECORD = 1023;
const LARGEST_RECORD = 2 ** 26;
const FIRST_CAPACITY = 256;
const GARBAGE_PER_LIVE_NODE = 3;
/** Past this much garbage memory matters more than time, and a forest is compacted once it has doubled. */
const AMPLE_GARBAGE = 2 ** 20;

const constantValue = new Float64Array(1);
const constantWords = new Int32Array(constantValue.buffer);

/**
 * All of one actor's programs as a single graph, in which equal subtrees are the same node.
 * Nodes are immutable, and a child's index is always below its parent's.
 */
export class Forest {
  readonly primitives: PrimitiveSet;
  /** Whether nodes carry tags. Equal subtrees with different tags are then different nodes: see `same`. */
  readonly tagged: boolean;
  /** The nodes are 0 up to `count`. */
  count = 0;
  capacity = FIRST_CAPACITY;
  /** How often the nodes have been renumbered. */
  compactions = 0;
  /** While it is set, it gets every node that is built, new or not. */
  built?: Set<Node> = undefined;
  private readonly stride: number;
  private records: Int32Array;
  /**
   * Most nodes are the first parent of their youngest child, and are found there without a cache miss.
   * The others are found here: open addressing by content hash, at most half full.
   */
  private table = new Int32Array(FIRST_CAPACITY).fill(NO_NODE);
  private tableCount = 0;
  private liveCount = 0;
  private owned = false;
  private constants = new ConstantTable();
  private readonly listeners: ForestListener[] = [];
  private readonly caches = new Map<string, unknown>();

  constructor(primitives: PrimitiveSet, tagged = false) {
    this.tagged = tagged;
    this.primitives = primitives;
    this.stride = SLOTS + Math.max(2, primitives.maxArity) + (tagged ? 2 : 0);
    this.records = new Int32Array(this.capacity * this.stride);
  }

  has(node: Node): boolean {
    return node >>> 0 === node && node < this.count;
  }

  /** Gives the node back, or throws if it is none of this forest's. */
  checked(node: Node): Node {
    if (this.has(node)) return node;
    throw new RangeError(`${node} is not a node of this forest; ${STALE_NODE}`);
  }

  /** Whether two nodes are the same subtree. Use this, not `===`, so that following tags changes no result. */
  same(a: Node, b: Node): boolean {
    return a === b || (this.tagged && this.hashLow(a) === this.hashLow(b) && this.hashHigh(a) === this.hashHigh(b));
  }

  /** Which node of generation 0 this one is a copy of, or 0. It stays with a node whose children change. */
  tag(node: Node): number {
    const end = (node + 1) * this.stride;
    return this.tagged ? this.records[end - 2] * TAG_SPLIT + this.records[end - 1] : 0;
  }

  /** The place of the node's primitive in the set. */
  symbol(node: Node): number {
    return this.records[node * this.stride + HEADER] & 0xffff;
  }

  arity(node: Node): number {
    return (this.records[node * this.stride + HEADER] >> 16) & 31;
  }

  /** A lone terminal has depth 1, and several trees have the depth of the deepest. */
  depth(node: Node): number {
    return this.records[node * this.stride + HEADER] >> 21;
  }

  size(node: Node): number {
    return this.records[node * this.stride + SIZE];
  }

  functionCount(node: Node): number {
    return this.records[node * this.stride + FUNCTIONS];
  }

  child(node: Node, slot: number): Node {
    return this.records[node * this.stride + SLOTS + slot];
  }

  isConstant(node: Node): boolean {
    return this.primitives.drawn[this.symbol(node)] === 1;
  }

  /** The value of a constant of any kind. */
  constant(node: Node): Constant {
    return this.child(node, 1) === NOT_A_NUMBER ? this.constants.stored[this.child(node, 0)].value : this.value(node);
  }

  /** The value of a constant that is a number, and NaN for any other. */
  value(node: Node): number {
    constantWords[0] = this.child(node, 0);
    constantWords[1] = this.child(node, 1);
    return constantValue[0];
  }

  /** With `hashHigh`, the 64 bits that identify this subtree in every forest of the same primitives. */
  hashLow(node: Node): number {
    return this.records[node * this.stride + HASH_LOW];
  }

  hashHigh(node: Node): number {
    return this.records[node * this.stride + HASH_HIGH];
  }

  /** The node that applies a primitive to children, of which it takes as many as its arity. */
  add(symbol: number, children: ArrayLike<Node> = [], tag = 0): Node {
    const { arity } = this.primitives.all[symbol];
    const draft = this.draft(tag);
    for (let slot = 0; slot < arity; slot++) this.records[draft + SLOTS + slot] = this.checked(children[slot]);
    return this.intern(symbol, arity);
  }

  /** @param symbol Its kind. @default the first */
  addConstant(value: Constant, tag = 0, symbol = this.primitives.constant): Node {
    if (typeof value === "number" || !this.primitives.all[symbol]?.json) {
      if (!Number.isFinite(value)) throw new RangeError(`a constant must be finite, not ${value}`);
      constantValue[0] = value as number;
    } else {
      constantWords[0] = this.constants.placeOf(value);
      constantWords[1] = NOT_A_NUMBER;
    }
    const draft = this.draft(tag);
    this.records[draft + SLOTS] = constantWords[0];
    this.records[draft + SLOTS + 1] = constantWords[1];
    return this.intern(symbol, 0);
  }

  /** The node that is `parent` but for one child. */
  withChild(parent: Node, slot: number, child: Node): Node {
    const draft = this.draft(this.tag(this.checked(parent)));
    const { records } = this;
    const source = parent * this.stride;
    const arity = this.arity(parent);
    for (let other = 0; other < arity; other++) records[draft + SLOTS + other] = records[source + SLOTS + other];
    records[draft + SLOTS + slot] = this.checked(child);
    return this.intern(this.symbol(parent), arity);
  }

  listen(listener: ForestListener): void {
    this.listeners.push(listener);
  }

  /** What `create` made the first time this key was asked for: how several parts share work on one forest. */
  cached<Value>(key: string, create: (forest: Forest) => Value): Value {
    if (!this.caches.has(key)) this.caches.set(key, create(this));
    return this.caches.get(key) as Value;
  }

  /** Whether enough has been added since the last compaction for another to pay. */
  get crowded(): boolean {
    const { count, liveCount } = this;
    return (
      count - liveCount >
      FIRST_CAPACITY + Math.min(GARBAGE_PER_LIVE_NODE * liveCount, Math.max(liveCount, AMPLE_GARBAGE))
    );
  }

  /** Drops every node that the roots do not reach, and renumbers the roots in place. The arrays must not overlap. */
  compact(rootLists: readonly Int32Array[]): void {
    if (this.owned) throw new Error("only the engine may compact a deme's forest, as only it knows all the live roots");
    this.renumber(rootLists);
  }

  /** From now on only the function returned can compact this forest. */
  own(): Forest["compact"] {
    if (this.owned) throw new Error("the forest has an owner already");
    this.owned = true;
    return (rootLists) => this.renumber(rootLists);
  }

  private renumber(rootLists: readonly Int32Array[]): void {
    const { records, stride } = this;
    const renamed = new Int32Array(this.count);
    const survivors = this.reachable(rootLists, renamed);
    this.table.fill(NO_NODE);
    this.tableCount = 0;
    if (this.constants.stored.length > 0) this.keepConstantsOf(survivors);
    for (let node = 0; node < survivors.length; node++) {
      const from = survivors[node] * stride;
      const to = node * stride;
      renamed[survivors[node]] = node;
      for (let word = 0; word < stride; word++) records[to + word] = records[from + word];
      let youngest = NO_NODE;
      for (let slot = this.arity(node) - 1; slot >= 0; slot--) {
        const child = renamed[records[to + SLOTS + slot]];
        records[to + SLOTS + slot] = child;
        youngest = Math.max(youngest, child);
      }
      this.enter(node, youngest);
    }
    for (const roots of rootLists) {
      for (let index = 0; index < roots.length; index++) roots[index] = renamed[roots[index]];
    }
    this.count = survivors.length;
    this.liveCount = survivors.length;
    this.compactions++;
    for (const listener of this.listeners) listener.compacted(survivors);
  }

  private keepConstantsOf(survivors: Int32Array): void {
    const { stored } = this.constants;
    this.constants = new ConstantTable();
    for (const node of survivors) {
      if (!this.isConstant(node) || this.child(node, 1) !== NOT_A_NUMBER) continue;
      this.records[node * this.stride + SLOTS] = this.constants.keep(stored[this.child(node, 0)]);
    }
  }

  /** One sweep from the top finds them all, because children lie below their parents. */
  private reachable(rootLists: readonly Int32Array[], marks: Int32Array): Int32Array {
    for (const roots of rootLists) for (let index = 0; index < roots.length; index++) marks[roots[index]] = 1;
    const found = new Int32Array(this.count);
    let first = found.length;
    for (let node = this.count - 1; node >= 0; node--) {
      if (marks[node] === 0) continue;
      found[--first] = node;
      for (let slot = this.arity(node) - 1; slot >= 0; slot--) marks[this.child(node, slot)] = 1;
    }
    return found.subarray(first);
  }

  /** Where the next node's record starts. It is written there, and kept only if it has no twin. */
  private draft(tag: number): number {
    if (this.count === this.capacity) this.grow();
    const start = this.count * this.stride;
    if (this.tagged) {
      this.records[start + this.stride - 2] = Math.floor(tag / TAG_SPLIT);
      this.records[start + this.stride - 1] = tag % TAG_SPLIT;
    }
    return start;
  }

  private intern(symbol: number, arity: number): Node {
    const { records, stride, count } = this;
    const draft = count * stride;
    let size = 1;
    let functions = arity > 0 ? 1 : 0;
    let deepest = 0;
    let youngest = NO_NODE;
    let low = Math.imul(symbol + 1, 0x9e3779b1);
    let high = Math.imul(symbol + 1, 0x7feb352d);
    for (let slot = 0; slot < arity; slot++) {
      youngest = Math.max(youngest, records[draft + SLOTS + slot]);
      const child = records[draft + SLOTS + slot] * stride;
      size += records[child + SIZE];
      functions += records[child + FUNCTIONS];
      deepest = Math.max(deepest, records[child + HEADER] >> 21);
      low = Math.imul(low ^ records[child + HASH_LOW], 0x2c1b3c6d);
      high = Math.imul(high ^ records[child + HASH_HIGH], 0x297a2d39);
      low ^= (high << 17) | (high >>> 15);
      high = (high + ((low << 13) | (low >>> 19))) | 0;
    }
    if (arity === 0 && this.primitives.drawn[symbol] === 1) {
      const stored = records[draft + SLOTS + 1] === NOT_A_NUMBER && this.constants.stored[records[draft + SLOTS]];
      low ^= stored ? stored.hashLow : records[draft + SLOTS];
      high ^= stored ? stored.hashHigh : records[draft + SLOTS + 1];
    }
    if (symbol === this.primitives.tuple) deepest--;
    high = scramble(high ^ low);
    low = (low + high) | 0;
    if (deepest >= DEEPEST_RECORD || size > LARGEST_RECORD) throw new RangeError("the program is too large to build");

    records[draft + HEADER] = symbol | (arity << 16) | ((deepest + 1) << 21);
    records[draft + SIZE] = size;
    records[draft + FUNCTIONS] = functions;
    records[draft + HASH_LOW] = low;
    records[draft + HASH_HIGH] = high;
    const node = this.enter(count, youngest);
    if (node === count) this.count++;
    this.built?.add(node);
    return node;
  }

  /** Makes a node findable and gives it, or gives the equal node that already is. */
  private enter(node: Node, youngest: Node): Node {
    const { records, stride } = this;
    records[node * stride + FIRST_PARENT] = NO_NODE;
    if (youngest === NO_NODE) return this.enterInTable(node);
    const firstParent = records[youngest * stride + FIRST_PARENT];
    if (firstParent !== NO_NODE) return this.areTwins(firstParent, node) ? firstParent : this.enterInTable(node);
    records[youngest * stride + FIRST_PARENT] = node;
    return node;
  }

  private enterInTable(node: Node): Node {
    const { table } = this;
    const mask = table.length - 1;
    let bucket = this.keyOf(node) & mask;
    for (; table[bucket] !== NO_NODE; bucket = (bucket + 1) & mask)
      if (this.areTwins(table[bucket], node)) return table[bucket];
    table[bucket] = node;
    if (++this.tableCount > mask / 2) this.growTable();
    return node;
  }

  private areTwins(a: Node, b: Node): boolean {
    if (this.hashHigh(a) !== this.hashHigh(b) || this.symbol(a) !== this.symbol(b)) return false;
    const slots = this.arity(a) || 2 * this.primitives.drawn[this.symbol(a)];
    for (let slot = 0; slot < slots; slot++) if (this.child(a, slot) !== this.child(b, slot)) return false;
    return this.tag(a) === this.tag(b);
  }

  /** Thousands of tagged nodes may share a content hash, so there the key also tells them apart. */
  private keyOf(node: Node): number {
    let key = this.hashHigh(node);
    if (!this.tagged) return key;
    for (let slot = this.arity(node) - 1; slot >= 0; slot--) key = scramble(key ^ this.child(node, slot));
    return scramble(key ^ this.tag(node));
  }

  private growTable(): void {
    const entries = this.table;
    this.table = new Int32Array(4 * entries.length).fill(NO_NODE);
    this.tableCount = 0;
    for (let bucket = 0; bucket < entries.length; bucket++)
      if (entries[bucket] !== NO_NODE) this.enterInTable(entries[bucket]);
  }

  private grow(): void {
    this.capacity *= 2;
    const records = new Int32Array(this.capacity * this.stride);
    records.set(this.records);
    this.records = records;
    for (const listener of this.listeners) listener.grown(this.capacity);
  }
}
