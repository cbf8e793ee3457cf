import { isLeaf, isPlain, mapValues } from "../../core/parts/plain-data.ts";

/** From this length on, a column is read straight into memory that threads share. */
export const LONG_COLUMN = 2 ** 16;

/** A page that is not cross-origin isolated has no shared memory. */
const canShare = typeof SharedArrayBuffer === "function";

const inSharedMemory = (rows: number): Float64Array => new Float64Array(new SharedArrayBuffer(8 * rows));

/** Room for one of a table's columns. */
export function newColumn(rows: number): Float64Array {
  return canShare && rows >= LONG_COLUMN ? inSharedMemory(rows) : new Float64Array(rows);
}

/** The column, or one copy of it, that any number of threads can be sent without a further copy. It must not change. */
export function sharedColumn(column: Float64Array): Float64Array {
  if (!canShare || column.buffer instanceof SharedArrayBuffer) return column;
  const copy = inSharedMemory(column.length);
  copy.set(column);
  return copy;
}

/** The same plain data, with something else in the place of each column. */
export function mapColumns(data: unknown, replace: (column: Float64Array) => unknown): unknown {
  if (data instanceof Float64Array) return replace(data);
  return isLeaf(data) || !isPlain(data as object)
    ? data
    : mapValues(data as object, (inner) => mapColumns(inner, replace));
}
