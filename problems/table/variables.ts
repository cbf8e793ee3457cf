import { type Source, sourceOf, valuesFrom } from "./source.ts";
import { type Column, numbersOf, type Table } from "./table.ts";

export interface Variable {
  readonly name: string;
  readonly values: Float64Array;
  /** For one that comes from a table. */
  readonly source?: Source;
}

export type Reason = "text" | "dates" | "empty" | "constant" | "row index" | "unnamed" | "identifier";

const MOST_CATEGORIES = 20;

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
  return column.kind === "faulty" || categoriesOf(table, column) ? undefined : column.kind;
}

/** A column's numbers, or a 0 or 1 for each of its categories. Of two categories, the second says it all. */
export function variablesOf(table: Table, column: Column): Variable[] {
  const source = sourceOf(table, column);
  const among = categoriesOf(table, column);
  if (!among)
    return [
      { name: column.name, values: column.kind === "empty" ? numbersOf(column) : valuesFrom(table, source), source },
    ];
  return (among.length === 2 ? among.slice(1) : among).map((is) => {
    const indicator = { ...source, category: { is, among } };
    return { name: `${column.name}=${is || "blank"}`, values: valuesFrom(table, indicator), source: indicator };
  });
}

/** Sorted, so that the order of the rows makes no difference. A column that names single rows has none. */
function categoriesOf({ lines }: Table, { kind, labels: { texts, codes } }: Column): string[] | undefined {
  if (kind !== "text" || codes.length < lines.length) return undefined;
  const filled = codes.reduce((count, code) => count + Math.sign(code), 0);
  const among = texts.slice(filled < codes.length ? 0 : 1).sort();
  return among.length <= MOST_CATEGORIES && 2 * (texts.length - 1) <= filled ? among : undefined;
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
