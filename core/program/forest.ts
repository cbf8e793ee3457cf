import { type Constant, ConstantTable, NOT_A_NUMBER } from "./constants.ts";
import { ContentHashes } from "./nodes/content-hashes.ts";
import { FUNCTIONS, HEADER, SIZE, SLOTS, TOO_LARGE } from "./nodes/kernel.ts";
import { NodeTable, Path } from "./nodes/node-table.ts";
import type { PrimitiveSet } from "./primitives.ts";

/** A subtree, as an index into one forest. It never leaves that forest's actor, and compaction renumbers it. */
export type Node = number;

export const NO_NODE: Node = -1;

export const STALE_NODE = "keep no node from one call to the next, as the forest renumbers them";

/** Keeps data by node, and so must follow when the forest grows or renumbers. */
export interface ForestListener {
  grown(capacity: number): void;
  /** Node `n` is the one that was `survivors[n]`. The survivors ascend, and their list holds only for this call. */
  compacted(survivors: Int32Array): void;
}

const TAG_SPLIT = 2 ** 24;
const FIRST_CAPACITY = 256;
const GARBAGE_PER_LIVE_NODE = 3;
/** Past this much garbage in a run, memory matters more than time, and a forest is compacted once it has doubled. */
const AMPLE_GARBAGE = 2 ** 18;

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
  /** @internal For a cursor, which keeps its path there. */
  readonly nodes: NodeTable;
  private readonly stride: number;
  private records: Int32Array;
  private readonly oneStep = new Path();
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
    this.nodes = new NodeTable(primitives, tagged ? 2 : 0, FIRST_CAPACITY);
    this.stride = this.nodes.stride;
    this.records = this.nodes.records;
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
    for (let slot = 0; slot < arity; slot++) this.records[draft + SLOTS + slot] = this.checked(children[slot]);
    return this.added(this.nodes.add(symbol, arity));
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
    return this.added(this.nodes.add(symbol, 0));
  }

  /** The node that is `parent` but for one child. */
  withChild(parent: Node, slot: number, child: Node): Node {
    this.oneStep.levels = 0;
    this.extend(this.oneStep, parent, slot);
    return this.graft(this.oneStep, child);
  }

  /** @internal Takes a path one step further, and gives the child that it comes to. */
  extend(path: Path, node: Node, slot: number): Node {
    if (!(slot >>> 0 === slot && slot < this.arity(this.checked(node))))
      throw new RangeError(`the node has no child in slot ${slot}`);
    this.nodes.extend(path, node, slot);
    return this.child(node, slot);
  }

  /** @internal The node at the top of a path, but with `subtree` at its end. */
  graft(path: Path, subtree: Node): Node {
    const { levels } = path;
    this.checked(subtree);
    if (levels === 0) return subtree;
    if (this.count + levels > this.capacity) this.reserve(levels);
    const root = this.added(this.nodes.graft(path, subtree));
    for (let level = 1, node = root; this.built && level < levels; level++) {
      node = this.child(node, this.nodes.slotAt(path, level - 1));
      this.built.add(node);
    }
    return root;
  }

  /** Makes room for this many more nodes in one step, which leaves no outgrown arrays behind on the way. */
  reserve(nodes: number): void {
    if (this.count + nodes <= this.capacity) return;
    let { capacity } = this;
    while (this.count + nodes > capacity) capacity *= 2;
    this.nodes.makeRoom(capacity);
    this.capacity = capacity;
    this.records = this.nodes.records;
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
   * @param mostMemories It is quicker in a WebAssembly memory, of which this thread's forests may have so many.
   */
  own(share = 1, mostMemories = 0): Forest["compact"] {
    if (this.owned) throw new Error("the forest has an owner already");
    this.owned = true;
    this.share = share;
    if (mostMemories > 0) this.nodes.compile(mostMemories);
    this.records = this.nodes.records;
    return (rootLists) => this.renumber(rootLists);
  }

  /** @internal For the owner, once it is done. */
  release(): void {
    this.nodes.release(this.capacity);
    this.records = this.nodes.records;
  }

  private renumber(rootLists: readonly Int32Array[]): void {
    const survivors = this.nodes.survivorsOf(rootLists);
    if (this.constants.stored.length > 0) this.keepConstantsOf(survivors);
    this.nodes.renumber(survivors, rootLists);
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

  private added(node: Node): Node {
    this.count = this.nodes.count;
    if (node === TOO_LARGE) throw new RangeError("the program is too large to build");
    this.built?.add(node);
    return node;
  }

  /** The `| 0` spares a check for overflow. */
  private word(node: Node, offset: number): number {
    return this.records[(Math.imul(node, this.stride) + offset) | 0];
  }
}
