import type { Forest, Node } from "../../core/forest.ts";
import type { Column } from "./call-sites.ts";

interface Entry {
  readonly hashLow: number;
  readonly hashHigh: number;
  readonly column: Column;
  readonly bytes: number;
}

/** An entry, its place in a map, and an array's header. */
const ENTRY_BYTES = 160;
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

function bytesOfColumn(column: Column): number {
  const samples = bytesOf(column[0]) + bytesOf(column[column.length >> 1]) + bytesOf(column[column.length - 1]);
  return ENTRY_BYTES + (column.length * samples) / 3;
}

/** Small enough to be an unboxed key. */
const keyOf = (hashHigh: number): number => hashHigh >> 1;

/**
 * Subtrees' columns by content hash, so that all the demes on a thread share them and one budget. When half of the
 * budget has filled, what has not been used since that last happened is dropped.
 */
export class ColumnCache {
  private readonly half: number;
  private recent = new Map<number, Entry>();
  private older = new Map<number, Entry>();
  private recentBytes = 0;

  constructor(budgetBytes: number) {
    this.half = budgetBytes / 2;
  }

  get(forest: Forest, node: Node): Column | undefined {
    const hashHigh = forest.hashHigh(node);
    const recent = this.recent.get(keyOf(hashHigh));
    const entry = recent ?? this.older.get(keyOf(hashHigh));
    if (entry?.hashHigh !== hashHigh || entry.hashLow !== forest.hashLow(node)) return undefined;
    if (!recent) this.keep(entry);
    return entry.column;
  }

  set(forest: Forest, node: Node, column: Column): void {
    this.keep({ hashLow: forest.hashLow(node), hashHigh: forest.hashHigh(node), column, bytes: bytesOfColumn(column) });
  }

  private keep(entry: Entry): void {
    if (entry.bytes > this.half) return;
    if (this.recentBytes + entry.bytes > this.half) {
      this.older = this.recent;
      this.recent = new Map();
      this.recentBytes = 0;
    }
    this.recent.set(keyOf(entry.hashHigh), entry);
    this.recentBytes += entry.bytes;
  }
}
