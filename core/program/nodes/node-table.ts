import type { PrimitiveSet } from "../primitives.ts";
import {
  BUCKETS,
  CAPACITY,
  COUNT,
  LEVELS,
  marksIn,
  PATH_WORDS,
  PATHS,
  RECORDS,
  SLOTS,
  STRIDE,
  survivorsIn,
  TAG_WORDS,
  TUPLE,
  tableIn,
} from "./kernel.ts";
import { compiledStorage, hasMemory, isWorthRecycling, plainStorage, recycle, type Storage } from "./storage.ts";

/** A WebAssembly memory takes longer to set up than to fill with fewer nodes than this. */
const LEAST_COMPILED_CAPACITY = 2 ** 14;

/** A way down from a root. The table holds the two that were used last, and any other waits in `saved`. */
export class Path {
  levels = 0;
  place = 0;
  readonly saved: number[] = [];
}

/** Lays a forest's nodes out for the kernel, and calls it. Nothing here checks its arguments. */
export class NodeTable {
  readonly stride: number;
  /** Replaced when room is made. */
  records: Int32Array;
  private storage: Storage;
  private allocate: (length: number) => Storage = plainStorage;
  private readonly paths = [new Path(), new Path()];
  private lastPlace = 0;

  constructor({ maxArity, tuple }: PrimitiveSet, tagWords: number, capacity: number) {
    this.stride = SLOTS + Math.max(2, maxArity) + tagWords;
    this.storage = this.storageFor(capacity);
    const { words } = this.storage;
    words[STRIDE] = this.stride;
    words[TAG_WORDS] = tagWords;
    words[TUPLE] = tuple;
    words[BUCKETS] = capacity;
    words[CAPACITY] = capacity;
    this.records = words.subarray(RECORDS, tableIn(words));
  }

  get count(): number {
    return this.storage.words[COUNT];
  }

  /** @param capacity A power of two. */
  makeRoom(capacity: number): void {
    if (capacity > this.storage.words[CAPACITY]) this.move(capacity);
  }

  /** From now on the kernel runs as WebAssembly, unless the thread's forests have so many memories already. */
  compile(mostMemories: number): void {
    if (!hasMemory(mostMemories)) return;
    // Outgrown memories count until they are collected, which should not cost a growing forest its own.
    this.allocate = (length) => compiledStorage(length, 2 * mostMemories);
    this.move(Math.max(this.storage.words[CAPACITY], LEAST_COMPILED_CAPACITY));
  }

  /** Gives a small WebAssembly memory back. Whoever still uses the table then finds the same nodes in a plain array. */
  release(capacity: number): void {
    this.allocate = plainStorage;
    if (isWorthRecycling(this.storage)) this.move(Math.max(capacity, this.storage.words[BUCKETS] / 2));
  }

  add(symbol: number, arity: number): number {
    const { kernel, handle } = this.storage;
    return kernel.add(handle, symbol, arity);
  }

  graft(path: Path, subtree: number): number {
    const { kernel, handle } = this.storage;
    return kernel.graft(handle, this.hold(path), path.levels, subtree);
  }

  toFunction(path: Path, root: number, rank: number): number {
    const { kernel, handle, words } = this.storage;
    const node = kernel.toFunction(handle, this.hold(path), root, rank);
    path.levels = words[LEVELS];
    return node;
  }

  toTerminal(path: Path, root: number, rank: number): number {
    const { kernel, handle, words } = this.storage;
    const node = kernel.toTerminal(handle, this.hold(path), root, rank);
    path.levels = words[LEVELS];
    return node;
  }

  extend(path: Path, node: number, slot: number): void {
    const { words } = this.storage;
    const step = this.hold(path) + 2 * path.levels++;
    words[step] = node;
    words[step + 1] = slot;
  }

  slotAt(path: Path, level: number): number {
    return this.storage.words[this.hold(path) + 2 * level + 1];
  }

  /** The nodes that the roots reach, ascending. The list holds until the next call. */
  survivorsOf(rootLists: readonly Int32Array[]): Int32Array {
    const { kernel, handle, words } = this.storage;
    const marks = this.marks().fill(0);
    for (const roots of rootLists) for (let index = 0; index < roots.length; index++) marks[roots[index]] = 1;
    return words.subarray(survivorsIn(words), survivorsIn(words) + kernel.listSurvivors(handle));
  }

  /** Keeps only the survivors that were just listed, and gives the roots their new numbers. */
  renumber(survivors: Int32Array, rootLists: readonly Int32Array[]): void {
    const { kernel, handle } = this.storage;
    const renamed = this.marks();
    kernel.renumber(handle, survivors.length);
    for (const roots of rootLists)
      for (let index = 0; index < roots.length; index++) roots[index] = renamed[roots[index]];
  }

  private marks(): Int32Array {
    const { words } = this.storage;
    return words.subarray(marksIn(words), marksIn(words) + words[COUNT]);
  }

  /** Where the path starts among the words. */
  private hold(path: Path): number {
    if (this.paths[path.place] !== path) this.swapIn(path);
    this.lastPlace = path.place;
    return PATHS + path.place * PATH_WORDS;
  }

  private swapIn(path: Path): void {
    const { words } = this.storage;
    const place = 1 - this.lastPlace;
    const start = PATHS + place * PATH_WORDS;
    const other = this.paths[place];
    for (let word = 0; word < 2 * other.levels; word++) other.saved[word] = words[start + word];
    for (let word = 0; word < 2 * path.levels; word++) words[start + word] = path.saved[word];
    this.paths[place] = path;
    path.place = place;
  }

  private move(capacity: number): void {
    const outgrown = this.storage;
    const old = outgrown.words;
    this.storage = this.storageFor(capacity);
    const { words } = this.storage;
    words.set(old.subarray(0, RECORDS + old[COUNT] * this.stride));
    words[CAPACITY] = capacity;
    words.set(old.subarray(tableIn(old), tableIn(old) + old[BUCKETS]), tableIn(words));
    this.records = words.subarray(RECORDS, tableIn(words));
    recycle(outgrown);
  }

  /** Much of what follows the records is never touched, and so takes no memory. */
  private storageFor(capacity: number): Storage {
    if (RECORDS + capacity * this.stride >= 2 ** 31)
      throw new RangeError("a deme has too many distinct subtrees: use more demes, or lower maxSize");
    return this.allocate(RECORDS + capacity * (this.stride + 4));
  }
}
