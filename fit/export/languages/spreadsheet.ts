import { columnLetters } from "../../../problems/table/source.ts";
import { type Formula, type Input, sourceFor } from "../../formula.ts";
import { type Notation, PLAIN } from "../notation.ts";

/** The cell of each column that the formula reads: where the fitted file had it, or else A2, B2 and so on. */
export function cellsOf({ inputs }: Formula): Map<string, string> {
  const cells = new Map(inputs.map(sourceFor).map(({ column, cell }) => [column, cell]));
  return new Map(Array.from(cells, ([column, cell], place) => [column, cell ?? `${columnLetters(place)}2`]));
}

/** Spreadsheets disagree on how to escape a quote, and on whether a backslash needs it. */
const text = (label: string): string =>
  `"${label.replace(/["\\\p{Cc}]/gu, (sign) => `"&CHAR(${sign.charCodeAt(0)})&"`)}"`;

/** How to get an input's number from its cell, and whether there is one. */
function readerOf(input: Input, cell: string): { value: string; isGiven: string } {
  const { category, boolean } = sourceFor(input);
  if (category) {
    const label = category.among.includes("") ? `IFERROR(TRIM(${cell}),"")` : `TRIM(${cell})`;
    const isBlank = `ISNUMBER(FIND("|"&UPPER(${label})&"|","||NA|N/A|<NA>|NAN|NULL|?|"))`;
    const says = (wanted: string): string => (wanted === "" ? isBlank : `EXACT(${label},${text(wanted)})`);
    return { value: `IF(OR(${category.is.map(says)}),1,0)`, isGiven: `OR(${category.among.map(says)})` };
  }
  if (!boolean) return { value: cell, isGiven: `ISNUMBER(${cell})` };
  const isAny = (...values: string[]): string => values.map((value) => `${cell}=${value}`).join(",");
  const [yes, no] = [isAny("TRUE", "1", '"true"', '"yes"'), isAny("FALSE", "0", '"false"', '"no"')];
  return { value: `IF(OR(${yes}),1,0)`, isGiven: `${cell}<>"",OR(${yes},${no})` };
}

/** A formula for the first row of data, to be filled down. It gives #N/A for a missing value or an unknown category. */
export function spreadsheetOf(formula: Formula): string[] {
  const cells = cellsOf(formula);
  const readers = new Map(
    formula.inputs.map((input) => [input.name, readerOf(input, cells.get(sourceFor(input).column) as string)]),
  );
  const notation: Notation = {
    ...PLAIN,
    name: "spreadsheet",
    input: (name) => readers.get(name)?.value as string,
    number: (value) => PLAIN.number(value).toUpperCase(),
    callee: (name) => name.toUpperCase(),
  };
  const value = formula.writtenIn(notation);
  const conditions = new Set(Array.from(readers.values(), ({ isGiven }) => isGiven));
  return [conditions.size === 0 ? `=${value}` : `=IF(AND(${[...conditions].join(",")}),${value},NA())`];
}
