import { overColumns } from "./call-sites.ts";
import type { Callback } from "./language.ts";

/** A value for each case. Numbers and Booleans are stored unboxed, out of the garbage collector's way. */
export type Column = Float64Array | Uint8Array | unknown[];

const STORAGES = ["numbers", "booleans", "anything"] as const;
export type Storage = (typeof STORAGES)[number];

export function storageOf(column: Column): Storage {
  if (column instanceof Float64Array) return "numbers";
  return column instanceof Uint8Array ? "booleans" : "anything";
}

export function emptyColumn(storage: Storage, rows: number): Column {
  if (storage === "numbers") return new Float64Array(rows);
  return storage === "booleans" ? new Uint8Array(rows) : new Array(rows);
}

/** The values as the user's function gave them. */
export function boxed(column: Column): unknown[] {
  return column instanceof Uint8Array ? Array.from(column, Boolean) : Array.from(column);
}

/** Only an untyped set that mixes kinds of values, under a wide function, comes near this. */
const MOST_LOOPS = 64;

/** A pure function, applied to each row of some columns. */
export class ColumnFunction {
  private readonly apply: Callback;
  /** The storage of its results, as a place in `STORAGES`. It moves on for good when a result does not fit. */
  private guess = 0;
  private readonly loops = new Map<number, ReturnType<typeof overColumns>>();

  constructor(apply: Callback) {
    this.apply = apply;
  }

  /** @param spare Gives a column to write the results in. */
  over(given: readonly Column[], spare: (storage: Storage) => Column): Column {
    const columns = this.loops.size < MOST_LOOPS ? given : given.map(boxed);
    for (; ; this.guess++) {
      const results = spare(STORAGES[this.guess]);
      if (this.loopFor(columns)(results, columns)) return results;
    }
  }

  private loopFor(columns: readonly Column[]): ReturnType<typeof overColumns> {
    let key = this.guess;
    for (const column of columns) key = key * STORAGES.length + STORAGES.indexOf(storageOf(column));
    let loop = this.loops.get(key);
    if (!loop) {
      loop = overColumns(this.apply, columns.map(storageOf), STORAGES[this.guess]);
      this.loops.set(key, loop);
    }
    return loop;
  }
}
