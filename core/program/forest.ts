import { type Constant, ConstantTable, NOT_A_NUMBER } from "./constants.ts";
import { ContentHashes } from "./nodes/content-hashes.ts";
import { reachable } from "./nodes/reachable.ts";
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
const FIRST_PARENT = 3; // the first node whose youngest child this is
const SLOTS = 4; // the children, or the two halves of a constant; then, in a tagged forest, two words of tag

const TAG_SPLIT = 2 ** 24;

const DEEPEST_RECORD = 1023;
const LARGEST_RECORD = 2 ** 26;
const FIRST_CAPACITY = 256;
const GARBAGE_PER_LIVE_NODE = 3;
/** Past this much garbage in a run, memory matters more than time, and a forest is compacted once it has doubled. */
const AMPLE_GARBAGE = 2 ** 18;

/** Without a branch, which the processor would guess wrongly half the time. */
const larger = (a: number, b: number): number => {
  const gap = (a - b) | 0;
  return (a - (gap & (gap >> 31))) | 0;
};

/** How many slots tell a node from others with its header. A terminal that is no constant has two of zero. */
const slotsIn = (header: number): number => (header >> 16) & 31 || 2;

const onlyParent = new Int32Array(1);
const onlySlot = new Uint8Array(1);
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
   * The others are found here: open addressing, at most half full.
   */
  private table = new Int32Array(FIRST_CAPACITY).fill(NO_NODE);
  private tableCount = 0;
  private liveCount = 0;
  private owned = false;
  private share = 1;
  private constants = new ConstantTable();
  private readonly listeners: ForestListener[] = [];
  private readonly caches = new Map<string, unknown>();
  private readonly hashes = new ContentHashes(this, (node, half) => {
    const stored = this.child(node, 1) === NOT_A_NUMBER && this.constants.stored[this.child(node, 0)];
    return stored ? [stored.hashLow, stored.hashHigh][half] : this.child(node, half);
  });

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
    return this.word(node, HEADER) & 0xffff;
  }

  arity(node: Node): number {
    return (this.word(node, HEADER) >> 16) & 31;
  }

  /** A lone terminal has depth 1, and several trees have the depth of the deepest. */
  depth(node: Node): number {
    return this.word(node, HEADER) >> 21;
  }

  size(node: Node): number {
    return this.word(node, SIZE);
  }

  functionCount(node: Node): number {
    return this.word(node, FUNCTIONS);
  }

  child(node: Node, slot: number): Node {
    return this.word(node, (SLOTS + slot) | 0);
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
    return this.hashes.half(node, 0);
  }

  hashHigh(node: Node): number {
    return this.hashes.half(node, 1);
  }

  /** The node that applies a primitive to children, of which it takes as many as its arity. */
  add(symbol: number, children: ArrayLike<Node> = [], tag = 0): Node {
    const { arity } = this.primitives.all[symbol];
    const draft = this.draft(tag);
    const { records } = this;
    let size = 1;
    let functions = arity > 0 ? 1 : 0;
    let deepest = 0;
    let youngest = NO_NODE;
    for (let slot = 0; slot < arity; slot++) {
      const child = this.checked(children[slot]);
      records[draft + SLOTS + slot] = child;
      size += this.size(child);
      functions += this.functionCount(child);
      deepest = larger(deepest, this.depth(child));
      youngest = larger(youngest, child);
    }
    return this.intern(symbol | (arity << 16), size, functions, deepest, youngest);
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
    return this.intern(symbol, 1, 0, 0, NO_NODE);
  }

  /** The node that is `parent` but for one child. */
  withChild(parent: Node, slot: number, child: Node): Node {
    onlyParent[0] = this.checked(parent);
    if (!(slot >= 0 && slot < this.arity(parent))) throw new RangeError(`the node has no child in slot ${slot}`);
    onlySlot[0] = slot;
    return this.graft(onlyParent, onlySlot, 1, child);
  }

  /** The node that is `path[0]` but for one subtree, which lies `levels` below it. Each step down takes one of `slots`. */
  graft(path: Int32Array, slots: Uint8Array, levels: number, subtree: Node): Node {
    let child = this.checked(subtree);
    if (levels === 0) return child;
    if (this.count + levels > this.capacity) this.reserve(levels);
    const { records, stride, tagged } = this;
    const old = this.child(this.checked(path[levels - 1]), slots[levels - 1]);
    const moreNodes = this.size(child) - this.size(old);
    const moreFunctions = this.functionCount(child) - this.functionCount(old);
    for (let level = levels - 1; level >= 0; level--) {
      const from = Math.imul(path[level], stride);
      const to = Math.imul(this.count, stride);
      const header = records[from];
      const arity = (header >> 16) & 31;
      const slot = slots[level];
      let deepest = records[Math.imul(child, stride)] >> 21;
      let youngest = child;
      records[(to + SLOTS + slot) | 0] = child;
      // The siblings, going round from the child, so that no branch depends on its slot.
      for (let step = 1; step < arity; step++) {
        const before = (slot - step) | 0;
        const word = (SLOTS + before + (arity & (before >> 31))) | 0;
        const sibling = records[(from + word) | 0];
        records[(to + word) | 0] = sibling;
        deepest = larger(deepest, records[Math.imul(sibling, stride)] >> 21);
        youngest = larger(youngest, sibling);
      }
      if (tagged) for (let word = stride - 2; word < stride; word++) records[to + word] = records[from + word];
      const size = (records[(from + SIZE) | 0] + moreNodes) | 0;
      const functions = (records[(from + FUNCTIONS) | 0] + moreFunctions) | 0;
      child = this.intern(header & 0x1fffff, size, functions, deepest, youngest);
    }
    return child;
  }

  /** Makes room for this many more nodes in one step, which leaves no outgrown arrays behind on the way. */
  reserve(nodes: number): void {
    if (this.count + nodes <= this.capacity) return;
    while (this.count + nodes > this.capacity) this.capacity *= 2;
    const records = new Int32Array(this.capacity * this.stride);
    records.set(this.records);
    this.records = records;
    for (const listener of this.listeners) listener.grown(this.capacity);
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
      FIRST_CAPACITY + Math.min(GARBAGE_PER_LIVE_NODE * liveCount, Math.max(liveCount, this.share * AMPLE_GARBAGE))
    );
  }

  /** Drops every node that the roots do not reach, and renumbers the roots in place. The arrays must not overlap. */
  compact(rootLists: readonly Int32Array[]): void {
    if (this.owned) throw new Error("only the engine may compact a deme's forest, as only it knows all the live roots");
    this.renumber(rootLists);
  }

  /**
   * From now on only the function returned can compact this forest.
   * @param share Its part of the run's population, and so of the garbage that the run may keep.
   */
  own(share = 1): Forest["compact"] {
    if (this.owned) throw new Error("the forest has an owner already");
    this.owned = true;
    this.share = share;
    return (rootLists) => this.renumber(rootLists);
  }

  private renumber(rootLists: readonly Int32Array[]): void {
    const { records, stride } = this;
    const { nodes: survivors, scratch: renamed } = reachable(this, rootLists);
    this.table.fill(NO_NODE);
    this.tableCount = 0;
    if (this.constants.stored.length > 0) this.keepConstantsOf(survivors);
    for (let node = 0; node < survivors.length; node++) {
      const from = Math.imul(survivors[node], stride);
      const to = Math.imul(node, stride);
      const arity = (records[from] >> 16) & 31;
      renamed[survivors[node]] = node;
      records[to] = records[from];
      records[(to + SIZE) | 0] = records[(from + SIZE) | 0];
      records[(to + FUNCTIONS) | 0] = records[(from + FUNCTIONS) | 0];
      let youngest = NO_NODE;
      for (let word = SLOTS; word < SLOTS + arity; word++) {
        const child = renamed[records[(from + word) | 0]];
        records[(to + word) | 0] = child;
        youngest = larger(youngest, child);
      }
      if (arity === 0 || this.tagged)
        for (let word = SLOTS + arity; word < stride; word++) records[to + word] = records[from + word];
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

  /** Where the next node's record starts. It is written there, and kept only if it has no twin. */
  private draft(tag: number): number {
    if (this.count === this.capacity) this.reserve(1);
    const start = this.count * this.stride;
    this.records[start + SLOTS] = 0;
    this.records[start + SLOTS + 1] = 0;
    if (this.tagged) {
      this.records[start + this.stride - 2] = Math.floor(tag / TAG_SPLIT);
      this.records[start + this.stride - 1] = tag % TAG_SPLIT;
    }
    return start;
  }

  /** Completes the draft. `label` is its symbol and its arity, as a header has them. */
  private intern(label: number, size: number, functions: number, deepest: number, youngest: Node): Node {
    const { records, count } = this;
    const draft = Math.imul(count, this.stride);
    const depth = (label & 0xffff) === this.primitives.tuple ? deepest : (deepest + 1) | 0;
    if (depth > DEEPEST_RECORD || size > LARGEST_RECORD) throw new RangeError("the program is too large to build");
    records[draft] = label | (depth << 21);
    records[(draft + SIZE) | 0] = size;
    records[(draft + FUNCTIONS) | 0] = functions;
    const node = this.enter(count, youngest);
    if (node === count) this.count = (count + 1) | 0;
    this.built?.add(node);
    return node;
  }

  /** Makes a node findable and gives it, or gives the equal node that already is. */
  private enter(node: Node, youngest: Node): Node {
    const { records, stride } = this;
    records[(Math.imul(node, stride) + FIRST_PARENT) | 0] = NO_NODE;
    if (youngest === NO_NODE) return this.enterInTable(node);
    const link = (Math.imul(youngest, stride) + FIRST_PARENT) | 0;
    const firstParent = records[link];
    if (firstParent !== NO_NODE) return this.areTwins(firstParent, node) ? firstParent : this.enterInTable(node);
    records[link] = node;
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
    const header = this.word(a, HEADER);
    if (header !== this.word(b, HEADER)) return false;
    for (let slot = slotsIn(header) - 1; slot >= 0; slot--)
      if (this.child(a, slot) !== this.child(b, slot)) return false;
    return !this.tagged || this.tag(a) === this.tag(b);
  }

  private keyOf(node: Node): number {
    const header = this.word(node, HEADER);
    let key = this.tagged ? header ^ Math.imul(this.tag(node), 0x2c1b3c6d) : header;
    for (let slot = slotsIn(header) - 1; slot >= 0; slot--)
      key = Math.imul(key ^ (key >>> 15) ^ this.child(node, slot), 0x9e3779b1);
    return key ^ (key >>> 15);
  }

  /** The `| 0` here and in the hot loops spares a check for overflow. */
  private word(node: Node, offset: number): number {
    return this.records[(Math.imul(node, this.stride) + offset) | 0];
  }

  private growTable(): void {
    const entries = this.table;
    this.table = new Int32Array(4 * entries.length).fill(NO_NODE);
    this.tableCount = 0;
    for (let bucket = 0; bucket < entries.length; bucket++)
      if (entries[bucket] !== NO_NODE) this.enterInTable(entries[bucket]);
  }
}
