import { InputError } from "../../core/input-error.ts";
import type { DecimalMark } from "./cell.ts";

export interface Table {
  /** What errors call the table: its path, if it came from a file. */
  readonly name: string;
  readonly columns: readonly Column[];
  /** The line of the file on which each row starts, so its length is the number of rows. */
  readonly lines: Uint32Array;
  /** The row on which a spreadsheet would show the first of them. */
  readonly firstRow: number;
  /** Totals and notes under the last row, which are no part of the data. */
  readonly footerLines: readonly number[];
  /** How many blank rows were skipped between the header and the last row. */
  readonly blankRows: number;
  /** Of a workbook: the sheets that hold something, beginning with the one that was read. */
  readonly sheets?: readonly string[];
}

/** A column with no name in the header is called "column 3", by its place. */
export type Column = {
  readonly name: string;
  readonly unnamed: boolean;
  /** In the file, from 0. */
  readonly place: number;
  readonly labels: Labels;
} & ColumnContent;

/** A column's cells as text, up to the row at which there were too many different ones. */
export interface Labels {
  /** Each different one. The first is "", which stands for every way to leave a cell blank. */
  readonly texts: readonly string[];
  /** For each of those rows, its place in `texts`. */
  readonly codes: Uint8Array;
}

export type ColumnContent =
  | {
      readonly kind: "numbers";
      /** NaN stands for a missing value. */
      readonly values: Float64Array;
      readonly decimalMark?: DecimalMark;
      /** How they are written, if not as plain numbers. */
      readonly form?: "percent" | "boolean";
    }
  /** `problem` is the error for whoever needs numbers here. A faulty column is meant as numbers, but is unsafe to read. */
  | { readonly kind: "text" | "dates" | "empty" | "faulty"; readonly problem: string };

export const tableLimits = {
  bytes: 1_000_000_000,
  workbookBytes: 250_000_000,
  rows: 5_000_000,
  columns: 2_000,
  cells: 50_000_000,
  charactersInRow: 1_000_000,
} as const;

/** Finds a column by its exact name or else, if only one fits, in another letter case or Unicode form. */
export function columnNamed(table: Table, name: string): Column {
  const alike = columnsLike(table, name);
  if (alike.length === 1) return alike[0];
  if (alike.length === 0) throw new InputError(`${table.name} has no column ${quote(name)}. ${listColumns(table)}`);
  const names = alike.map((column) => quote(column.name)).join(" or ");
  throw new InputError(`${table.name}: ${quote(name)} could mean ${names}. Give the name exactly.`);
}

export function columnsLike({ columns }: Table, name: string): Column[] {
  const exact = columns.find((column) => column.name === tidyName(name));
  return exact ? [exact] : columns.filter((column) => foldName(column.name) === foldName(name));
}

/** A column's numbers, one for each row. This is where a column's problem is raised. */
export function numbersOf(column: Column): Float64Array {
  if (column.kind !== "numbers") throw new InputError(column.problem);
  return column.values;
}

export function listColumns({ columns, sheets = [] }: Table): string {
  const names = columns.map((column) => quote(column.name));
  const others =
    sheets.length > 1 ? ` Choose the sheet ${sheets.slice(1).map(quote).join(" or ")} with --sheet ({ sheet }).` : "";
  if (names.length === 1 && sheets.length === 0)
    return `Its only column is ${names[0]}. Separate columns with commas, semicolons, tabs or spaces.`;
  const more = names.length > 50 ? ` and ${names.length - 50} more` : "";
  return `Its columns are ${names.slice(0, 50).join(", ")}${more}.${others}`;
}

export function tidyName(name: string): string {
  return name.normalize("NFC").replace(/\s+/g, " ").trim();
}

/** NumPy puts `# ` before its header. */
export function withoutCommentMark(name: string): string {
  return name.replace(/^# (?!of )/i, "");
}

function foldName(name: string): string {
  return withoutCommentMark(tidyName(name)).normalize("NFKC").toLowerCase().toUpperCase();
}

export function quote(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);
}

export function pastLimit(where: string, limit: number, things: string): InputError {
  return new InputError(`${where} has more than ${limit.toLocaleString("en")} ${things}, which is the limit.`);
}
