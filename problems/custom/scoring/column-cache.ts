import type { Forest } from "../../../core/program/forest.ts";
import { type CaseValues, emptyColumn, type Storage, storageOf } from "./columns.ts";

/** A subtree's column. It is not dropped while anyone holds it. */
export interface Entry {
  readonly hashLow: number;
  readonly hashHigh: number;
  readonly column: CaseValues;
  readonly bytes: number;
  holders: number;
  /** Whether it has been asked for since the hand last passed it. */
  wanted: boolean;
}

/** An entry, its place in a map, and an array's header. */
const ENTRY_BYTES = 300;
const SAMPLED_NESTING = 3;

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
  if (!Array.isArray(column)) return ENTRY_BYTES + column.byteLength;
  const samples = bytesOf(column[0]) + bytesOf(column[column.length >> 1]) + bytesOf(column[column.length - 1]);
  return ENTRY_BYTES + Math.ceil((column.length * samples) / 3);
}

/** Small enough to be an unboxed key. */
const keyOf = (hashHigh: number): number => hashHigh >> 1;

/**
 * Subtrees' columns by content hash, so that all the demes on a thread share them and one budget. It holds no more
 * than the budget, nor more subtrees than the demes' forests can. A clock hand drops those that nobody has asked for.
 */
export class ColumnCache {
  private readonly rows: number;
  private readonly budgetBytes: number;
  private readonly byKey = new Map<number, Entry>();
  private readonly clock: Entry[] = [];
  private hand = 0;
  private bytes = 0;
  private readonly capacities = new WeakMap<Forest, number>();
  private mostEntries = 0;
  /** Dropped columns are written over, as allocating costs more than most primitives do. */
  private readonly spares: Partial<Record<Storage, CaseValues>> = {};

  constructor(rows: number, budgetBytes: number) {
    this.rows = rows;
    this.budgetBytes = budgetBytes;
  }

  serve(forest: Forest): void {
    this.mostEntries += forest.capacity - (this.capacities.get(forest) ?? 0);
    this.capacities.set(forest, forest.capacity);
  }

  hold(hashLow: number, hashHigh: number): Entry | undefined {
    const entry = this.byKey.get(keyOf(hashHigh));
    if (entry?.hashHigh !== hashHigh || entry.hashLow !== hashLow) return undefined;
    entry.holders++;
    entry.wanted = true;
    return entry;
  }

  /** A column to fill in and then `add`. */
  readonly spare = (storage: Storage): CaseValues => {
    for (let steps = 2 * this.clock.length; steps > 0 && this.full; steps--) this.advance();
    const column = this.spares[storage] ?? emptyColumn(storage, this.rows);
    this.spares[storage] = undefined;
    return column;
  };

  /** The caller holds the new entry. */
  add(hashLow: number, hashHigh: number, column: CaseValues): Entry {
    const bytes = bytesOfColumn(column);
    const entry = { hashLow, hashHigh, column, bytes, holders: 1, wanted: false };
    this.byKey.set(keyOf(hashHigh), entry);
    this.clock.push(entry);
    this.bytes += bytes;
    return entry;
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
    if (this.byKey.get(keyOf(entry.hashHigh)) === entry) this.byKey.delete(keyOf(entry.hashHigh));
    this.spares[storageOf(entry.column)] = entry.column;
  }
}
