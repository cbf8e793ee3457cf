import { InputError } from "../../core/input-error.ts";

export interface Table {
  /** What errors call the table: its path, if it came from a file. */
  readonly name: string;
  readonly columns: readonly Column[];
  /** The line of the file on which each row starts, so its length is the number of rows. */
  readonly lines: Uint32Array;
  /** Totals and notes under the last row, which are no part of the data. */
  readonly footerLines: readonly number[];
  /** How many blank rows were skipped between the header and the last row. */
  readonly blankRows: number;
}

/** A column with no name in the header is called "column 3", by its place. */
export type Column = { readonly name: string; readonly unnamed: boolean } & ColumnContent;

export type ColumnContent =
  /** NaN stands for a missing value. */
  | { readonly kind: "numbers"; readonly values: Float64Array }
  /** `problem` is the error for whoever needs numbers here. A faulty column is meant as numbers, but is unsafe to read. */
  | { readonly kind: "text" | "dates" | "empty" | "faulty"; readonly problem: string };

export const tableLimits = {
  bytes: 1_000_000_000,
  rows: 5_000_000,
  columns: 2_000,
  cells: 50_000_000,
  charactersInRow: 1_000_000,
} as const;

/** Finds a column by its exact name or else, if only one fits, in another letter case or Unicode form. */
export function columnNamed(table: Table, name: string): Column {
  const exact = table.columns.find((column) => column.name === tidyName(name));
  if (exact) return exact;
  const alike = table.columns.filter((column) => foldName(column.name) === foldName(name));
  if (alike.length === 1) return alike[0];
  if (alike.length === 0) throw new InputError(`${table.name} has no column ${quote(name)}. ${listColumns(table)}`);
  const names = alike.map((column) => quote(column.name)).join(" or ");
  throw new InputError(`${table.name}: ${quote(name)} could mean ${names}. Give the name exactly.`);
}

/** A column's numbers, one for each row. This is where a column's problem is raised. */
export function numbersOf(column: Column): Float64Array {
  if (column.kind !== "numbers") throw new InputError(column.problem);
  return column.values;
}

export function listColumns({ columns }: Table): string {
  const names = columns.map((column) => quote(column.name));
  if (names.length === 1) return `Its only column is ${names[0]}. Separate columns with commas, semicolons or tabs.`;
  const more = names.length > 50 ? ` and ${names.length - 50} more` : "";
  return `Its columns are ${names.slice(0, 50).join(", ")}${more}.`;
}

export function tidyName(name: string): string {
  return name.normalize("NFC").replace(/\s+/g, " ").trim();
}

function foldName(name: string): string {
  return tidyName(name).normalize("NFKC").toLowerCase().toUpperCase();
}

export function quote(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);
}

export function pastLimit(where: string, limit: number, things: string): InputError {
  return new InputError(`${where} has more than ${limit.toLocaleString("en")} ${things}, which is the limit.`);
}
