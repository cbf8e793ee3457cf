import type { Forest } from "../../../core/program/forest.ts";
import { type CaseValues, emptyColumns, type Storage, storageOf } from "./columns.ts";

/** A subtree's column. It is not dropped while anyone holds it. */
export interface Entry {
  hashLow: number;
  hashHigh: number;
  column: CaseValues;
  bytes: number;
  holders: number;
  /** Whether it has been asked for since the hand last passed it. */
  wanted: boolean;
  /** The next one in its bucket. */
  next?: Entry;
}

/** An entry, its bucket, and an array's header. */
const ENTRY_BYTES = 300;
const SAMPLED_NESTING = 3;
const SLAB_ROWS = 8192;
const FIRST_BUCKETS = 256;

/** Roughly what a value takes up. A list's first item stands for the rest. */
function bytesOf(value: unknown, nesting = 0): number {
  if (typeof value === "string") return 24 + value.length;
  if (typeof value === "bigint") return 32;
  if (typeof value !== "object" || value === null || nesting > SAMPLED_NESTING) return 8;
  if (ArrayBuffer.isView(value)) return 200 + value.byteLength;
  if (Array.isArray(value)) return 56 + value.length * bytesOf(value[0], nesting + 1);
  if (value instanceof Set || value instanceof Map) return 200 + 40 * value.size;
  return Object.values(value).reduce((sum: number, inner) => sum + bytesOf(inner, nesting + 1), 32);
}

function bytesOfColumn(column: CaseValues): number {
  if (!Array.isArray(column)) return ENTRY_BYTES + column.length * column.BYTES_PER_ELEMENT;
  const samples = bytesOf(column[0]) + bytesOf(column[column.length >> 1]) + bytesOf(column[column.length - 1]);
  return ENTRY_BYTES + Math.ceil((column.length * samples) / 3);
}

/**
 * Subtrees' columns by content hash, so that all the demes on a thread share them and one budget. It holds no more
 * than the budget, nor more subtrees than the demes' forests can. A clock hand drops those that nobody has asked for.
 */
export class ColumnCache {
  private readonly rows: number;
  /** How many columns of numbers or Booleans are allocated together. */
  private readonly slab: number;
  private readonly budgetBytes: number;
  /** By the low bits of the hash, and at most half full. A `Map` costs as much as cheap primitives do. */
  private buckets: (Entry | undefined)[] = new Array(FIRST_BUCKETS).fill(undefined);
  private readonly clock: Entry[] = [];
  private hand = 0;
  /** It is used again, since a new entry would live long enough to be copied twice by the garbage collector. */
  private dropped?: Entry;
  private bytes = 0;
  private readonly capacities = new WeakMap<Forest, number>();
  private mostEntries = 0;
  /** Dropped columns are written over, as allocating costs more than most primitives do. */
  private readonly spares: Record<Storage, CaseValues[]> = { numbers: [], booleans: [], anything: [] };

  constructor(rows: number, budgetBytes: number) {
    this.rows = rows;
    this.slab = Math.ceil(SLAB_ROWS / rows);
    this.budgetBytes = budgetBytes;
  }

  serve(forest: Forest): void {
    if (forest.capacity === this.capacities.get(forest)) return;
    this.mostEntries += forest.capacity - (this.capacities.get(forest) ?? 0);
    this.capacities.set(forest, forest.capacity);
  }

  hold(hashLow: number, hashHigh: number): Entry | undefined {
    let entry = this.buckets[this.bucketOf(hashHigh)];
    while (entry && (entry.hashHigh !== hashHigh || entry.hashLow !== hashLow)) entry = entry.next;
    if (!entry) return undefined;
    entry.holders++;
    entry.wanted = true;
    return entry;
  }

  /** A column to fill in and then `add`. */
  readonly spare = (storage: Storage): CaseValues => {
    for (let steps = 2 * this.clock.length; steps > 0 && this.full; steps--) this.advance();
    const spares = this.spares[storage];
    if (spares.length === 0)
      spares.push(...emptyColumns(storage, this.rows, Math.min(this.clock.length + 1, this.slab)));
    return spares.pop() as CaseValues;
  };

  /** The caller holds the new entry. */
  add(hashLow: number, hashHigh: number, column: CaseValues): Entry {
    const bytes = bytesOfColumn(column);
    const entry = this.dropped ?? { hashLow, hashHigh, column, bytes, holders: 1, wanted: false, next: undefined };
    this.dropped = undefined;
    entry.hashLow = hashLow;
    entry.hashHigh = hashHigh;
    entry.column = column;
    entry.bytes = bytes;
    entry.holders = 1;
    if (2 * this.clock.length >= this.buckets.length) {
      this.buckets = new Array(4 * this.buckets.length).fill(undefined);
      for (const other of this.clock) this.link(other);
    }
    this.link(entry);
    this.clock.push(entry);
    this.bytes += bytes;
    return entry;
  }

  private bucketOf(hashHigh: number): number {
    return hashHigh & (this.buckets.length - 1);
  }

  private link(entry: Entry): void {
    const bucket = this.bucketOf(entry.hashHigh);
    entry.next = this.buckets[bucket];
    this.buckets[bucket] = entry;
  }

  private unlink(entry: Entry): void {
    const bucket = this.bucketOf(entry.hashHigh);
    let before = this.buckets[bucket] as Entry;
    if (before === entry) this.buckets[bucket] = entry.next;
    else {
      while (before.next !== entry) before = before.next as Entry;
      before.next = entry.next;
    }
  }

  private get full(): boolean {
    return this.bytes > this.budgetBytes || this.clock.length > this.mostEntries;
  }

  private advance(): void {
    const { clock } = this;
    this.hand = (this.hand + 1) % clock.length;
    const entry = clock[this.hand];
    if (entry.wanted || entry.holders > 0) {
      entry.wanted = false;
      return;
    }
    clock[this.hand] = clock[clock.length - 1];
    clock.pop();
    this.bytes -= entry.bytes;
    this.unlink(entry);
    this.dropped = entry;
    // A list holds on to its values, and a long column is a large share of the budget, so few of those are kept.
    const spares = this.spares[storageOf(entry.column)];
    if (spares.length === 0 || (this.slab > 1 && !Array.isArray(entry.column))) spares.push(entry.column);
  }
}
