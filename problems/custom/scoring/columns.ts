/** A value for each case. Numbers and Booleans are stored unboxed, out of the garbage collector's way. */
export type CaseValues = Float64Array | Uint8Array | unknown[];

export const STORAGES = ["numbers", "booleans", "anything"] as const;
export type Storage = (typeof STORAGES)[number];

export function storageOf(column: CaseValues): Storage {
  if (column instanceof Float64Array) return "numbers";
  return column instanceof Uint8Array ? "booleans" : "anything";
}

export function emptyColumn(storage: Storage, rows: number): CaseValues {
  if (storage === "numbers") return new Float64Array(rows);
  return storage === "booleans" ? new Uint8Array(rows) : new Array(rows);
}

/** The values as the user's function gave them. */
export function boxed(column: CaseValues): unknown[] {
  return column instanceof Uint8Array ? Array.from(column, Boolean) : Array.from(column);
}
