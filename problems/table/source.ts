import { z } from "zod";
import { InputError } from "../../core/input-error.ts";
import { timesPowerOfTen } from "./cell.ts";
import { type Column, columnNamed, numbersOf, quote, type Table } from "./table.ts";

/** Where a variable's numbers come from, so that they can be read again from other rows, and in other languages. */
export const sourceSchema = z.object({
  column: z.string().min(1),
  /** Where a spreadsheet shows the column's first value, such as B2. */
  cell: z
    .string()
    .regex(/^[A-Z]+\d+$/)
    .optional(),
  decimalComma: z.boolean().optional(),
  /** The file says true and false, or yes and no. */
  boolean: z.boolean().optional(),
  /** `5%` is 5, as it was for the models of version 1. */
  dropsPercent: z.boolean().optional(),
  /** The variable is 1 where the column says one of `is`, and 0 where it says another of `among`. A blank cell says "". */
  category: z.object({ is: z.array(z.string()).min(1), among: z.array(z.string()) }).optional(),
});

export type Source = z.output<typeof sourceSchema>;
export type Category = NonNullable<Source["category"]>;

export function sourceOf(table: Table, column: Column): Source {
  const numbers = column.kind === "numbers" ? column : undefined;
  return {
    column: column.name,
    cell: columnLetters(column.place) + table.firstRow,
    ...(numbers?.decimalMark === "," && { decimalComma: true }),
    ...(numbers?.form === "boolean" && { boolean: true }),
  };
}

/** A, B, …, Z, AA, … */
export function columnLetters(place: number): string {
  return (place < 26 ? "" : columnLetters(Math.floor(place / 26) - 1)) + String.fromCharCode(65 + (place % 26));
}

/** One number for each row, or NaN where the value is missing. */
export function valuesFrom(table: Table, { column: name, category, dropsPercent }: Source): Float64Array {
  const column = columnNamed(table, name);
  if (category) {
    const { texts, codes } = column.labels;
    const where = (code: number): string =>
      `${table.name}, line ${table.lines[codes.indexOf(code)]}, column ${quote(column.name)}`;
    const meanings = texts.map((label, code) => indicatorOf(category, label, () => where(code)));
    return new Float64Array(codes).map((code) => meanings[code]);
  }
  if (column.kind === "empty") return new Float64Array(table.lines.length).fill(Number.NaN);
  const inPercent = dropsPercent && column.kind === "numbers" && column.form === "percent";
  return inPercent ? column.values.map((value) => timesPowerOfTen(value, 2)) : numbersOf(column);
}

/** 1 or 0. A blank is a missing value, unless the fitted rows had blanks. */
export function indicatorOf({ is, among }: Category, label: string, where: () => string): number {
  if (among.includes(label)) return Number(is.includes(label));
  if (label === "") return Number.NaN;
  const known = among.map(quote).join(", ");
  throw new InputError(`${where()}: ${quote(label)} is not among the categories that were fitted, which are ${known}.`);
}
