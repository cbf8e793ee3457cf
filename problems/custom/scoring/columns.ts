import type { CaseValues } from "../../../core/evaluation/subtrees.ts";

export type { CaseValues };

export const STORAGES = ["numbers", "booleans", "anything"] as const;
export type Storage = (typeof STORAGES)[number];

/** In `STORAGES`. */
export function storagePlace(column: CaseValues): number {
  if (column instanceof Float64Array) return 0;
  return column instanceof Uint8Array ? 1 : 2;
}

export function storageOf(column: CaseValues): Storage {
  return STORAGES[storagePlace(column)];
}

export function emptyColumn(storage: Storage, rows: number): CaseValues {
  if (storage === "numbers") return new Float64Array(rows);
  return storage === "booleans" ? new Uint8Array(rows) : new Array(rows);
}

/** The values as the user's function gave them. */
export function boxed(column: CaseValues): unknown[] {
  return column instanceof Uint8Array ? Array.from(column, Boolean) : Array.from(column);
}

/** Up to so many, in one buffer, since a buffer costs more to allocate and to free than a short column does to fill. */
export function emptyColumns(storage: Storage, rows: number, most: number): CaseValues[] {
  if (storage === "anything") return [emptyColumn(storage, rows)];
  const all = emptyColumn(storage, rows * most) as Float64Array | Uint8Array;
  const columns: CaseValues[] = [];
  for (let first = 0; first < all.length; first += rows) columns.push(all.subarray(first, first + rows));
  return columns;
}
