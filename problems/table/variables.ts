import { InputError } from "../../core/input-error.ts";
import { categoriesOf } from "./labels.ts";
import { type Category, type Source, sourceOf, valuesFrom } from "./source.ts";
import { type Column, numbersOf, quote, type Table } from "./table.ts";

export interface Variable {
  readonly name: string;
  readonly values: Float64Array;
  /** For one that comes from a table. */
  readonly source?: Source;
}

export type Reason = "text" | "dates" | "empty" | "constant" | "row index" | "unnamed" | "identifier";

/** What pandas and readr call a row index that they have read back and saved again. */
const INDEX_NAME = /^(?:Unnamed: 0(?:\.\d+)?|\.\.\.1)$/;
const ID_NAME = /(?:^|[^\p{L}])(?:[iI][dD]|uid|UID|[iI]dentifier)(?:$|[^\p{L}])|\p{Ll}I[dD]$/u;
/** These may as well name a measurement, so the values must count the rows too. */
const COUNTER_NAME =
  /^(?:row|record|sample|specimen|obs|observation|case|serial|entry|item|patient|subject|sl?(?=[ _.-]*no))?[ _.-]*(?:no|nr|num|number|index|idx|names|#)?\.?$/i;

/** Why a column is no input, unless it is asked for by name. */
export function reasonToSetAside(table: Table, column: Column): Reason | undefined {
  if (INDEX_NAME.test(column.name)) return "row index";
  if (column.unnamed) return column === table.columns[0] ? "row index" : "unnamed";
  if (column.kind === "numbers")
    return isConstant(column.values) ? "constant" : isIdentifier(column.name, column.values) ? "identifier" : undefined;
  return column.kind === "faulty" || categoriesOf(column, table.lines.length) ? undefined : column.kind;
}

/** A column's numbers, or a 0 or 1 for each of its categories. Of two categories, the second says it all. */
export function variablesOf(table: Table, column: Column): Variable[] {
  const categories = categoriesOf(column, table.lines.length);
  if (!categories) return [{ name: column.name, values: numbersOf(column), source: sourceOf(table, column) }];
  return categories
    .slice(categories.length === 2 ? 1 : 0)
    .map((is) => indicator(table, column, { is, among: categories.flat() }));
}

/** A target of two categories is 1 for the one that sorts last. A blank is no category here, but a missing value. */
export function targetOf(table: Table, column: Column): Variable {
  const categories = categoriesOf(column, table.lines.length)?.filter(([label]) => label !== "");
  if (!categories) return variablesOf(table, column)[0];
  if (categories.length <= 2)
    return indicator(table, column, { is: categories[categories.length - 1], among: categories.flat() });
  throw new InputError(
    `${table.name}: the target ${quote(column.name)} holds ${categories.length} categories, but a formula predicts a number, or one of two.`,
  );
}

function indicator(table: Table, column: Column, category: Category): Variable {
  const source = { ...sourceOf(table, column), category };
  const label = category.is[0] || (category.among.includes("blank") ? "" : "blank");
  return { name: `${column.name}=${label}`, values: valuesFrom(table, source), source };
}

function isIdentifier(name: string, values: Float64Array): boolean {
  const [isId, isCounter] = [ID_NAME.test(name), COUNTER_NAME.test(name)];
  if (!(isId || isCounter) || values.some((value) => value % 1 > 0 || value < 0)) return false;
  return isId || values.toSorted().every((value, row, sorted) => value === sorted[0] + row);
}

export function isConstant(values: Float64Array): boolean {
  const first = values.find((value) => !Number.isNaN(value));
  return values.every((value) => value === first || Number.isNaN(value));
}
