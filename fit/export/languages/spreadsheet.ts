import { columnLetters } from "../../../problems/table/source.ts";
import { type Formula, sourceFor } from "../../formula.ts";
import { type Notation, PLAIN } from "../notation.ts";

/** The cell of each column that the formula reads: where the fitted file had it, or else A2, B2 and so on. */
export function cellsOf({ inputs }: Formula): Map<string, string> {
  const cells = new Map(inputs.map(sourceFor).map(({ column, cell }) => [column, cell]));
  return new Map(Array.from(cells, ([column, cell], place) => [column, cell ?? `${columnLetters(place)}2`]));
}

const text = (label: string): string => `"${label.replaceAll('"', '""').replace(/\p{Cc}/gu, " ")}"`;

/** A formula for the first row of data, to be filled down. It gives #N/A for a missing value or an unknown category. */
export function spreadsheetOf(formula: Formula): string[] {
  const cells = cellsOf(formula);
  const readers = new Map(
    formula.inputs.map((input) => {
      const { column, category, boolean } = sourceFor(input);
      const cell = cells.get(column) as string;
      const says = (label: string): string =>
        label === ""
          ? `IF(ISNA(${cell}),TRUE,OR(UPPER(TRIM(${cell}))={"","NA","N/A","NAN","NULL","?"}))`
          : `IFERROR(EXACT(TRIM(${cell}),${text(label)}),FALSE)`;
      const saysAny = (...values: string[]): string => `OR(${values.map((value) => `${cell}=${value}`).join(",")})`;
      const [yes, no] = [saysAny("TRUE", "1", '"true"', '"yes"'), saysAny("FALSE", "0", '"false"', '"no"')];
      if (category)
        return [
          input.name,
          { value: `IF(${says(category.is)},1,0)`, isGiven: `OR(${category.among.map(says).join(",")})` },
        ];
      if (boolean) return [input.name, { value: `IF(${yes},1,0)`, isGiven: `${cell}<>"",OR(${yes},${no})` }];
      return [input.name, { value: cell, isGiven: `ISNUMBER(${cell})` }];
    }),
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
