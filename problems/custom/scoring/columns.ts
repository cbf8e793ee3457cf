import type { CaseValues } from "../../../core/evaluation/subtrees.ts";

export type { CaseValues };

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
