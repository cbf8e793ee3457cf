import { InputError } from "../../../core/input-error.ts";
import { type Cell, isNumber, readCell } from "../cell.ts";
import { pastLimit, quote, tableLimits, tidyName, withoutCommentMark } from "../table.ts";
import { type Row, SPACES, splitRows } from "./rows.ts";

export interface Layout {
  readonly separator: string;
  /** Without a header, the first row. */
  readonly header: Row;
  /** One for each column, "" where the header has none. */
  readonly names: readonly string[];
  /** The last line of the header, or of the units under it. 0 without a header. */
  readonly dataAfterLine: number;
}

export interface LayoutOptions {
  /** If false, every row is data, and the columns are called x1, x2 and so on. @default true */
  readonly header?: boolean;
}

interface SampledRow extends Row {
  readonly read: readonly Cell[];
}

/** The start of a file, as one separator would split it. */
interface Reading {
  readonly separator: string;
  readonly rows: readonly SampledRow[];
  readonly usualExtent: number;
  readonly numberColumns: readonly number[];
  readonly header: SampledRow | undefined;
  readonly headerFits: boolean;
  readonly hasRowNames?: boolean;
}

const separators = [",", ";", "\t", "|"];
const sampledRows = 300;
const plainUnit = /^(?:\[.*\]|\(.*\)|-+|%|\p{Sc})$/u;

/** Finds the separator and the header from the start of a file. */
export function findLayout(
  start: string,
  moreFollows: boolean,
  file: string,
  options: LayoutOptions & { separator?: string },
): Layout {
  const declared = /^"?sep=(.)"?[,;\t ]*\n/i.exec(start);
  const text = declared ? start.slice(declared[0].length) : start;
  const readingBy = (separator: string): Reading => {
    const { rows } = splitRows(text, separator, declared ? 2 : 1, moreFollows);
    const reading = readWith(separator, rows.slice(0, sampledRows));
    return options.header === false ? { ...reading, headerFits: true } : withRowNames(reading, start);
  };
  const known = options.separator ?? declared?.[1];
  const readings = (known ? [known] : separators).map(readingBy);
  if (!moreFollows && readings.some(({ rows }) => rows.length === 0)) throw new InputError(`${file} is empty.`);
  let reading = best(readings, plausibility);
  // Names, labels and numbers may hold spaces, so those part the columns only if nothing else does.
  const [isTable, inNumbers] = plausibility(reading);
  if (!known && !isTable) {
    const spaced = readingBy(SPACES);
    const gain = plausibility(spaced)[1] - inNumbers;
    // Rows such as "1 273" are two numbers or one, and only the file's name can tell.
    const isBetter =
      gain > 0
        ? spaced.headerFits || reading.usualExtent === 1
        : gain === 0 && inNumbers > 0 && spaced.headerFits && !/\.csv\b/i.test(file);
    if (spaced.usualExtent > 1 && isBetter) reading = spaced;
  }
  const { separator, header, rows, usualExtent } = reading;
  if (rows.length === 0) throw overlongRow(file, 1);
  if (Math.max(rows[0].extent, usualExtent) > tableLimits.columns)
    throw pastLimit(file, tableLimits.columns, "columns");
  if (options.header === false) {
    const names = Array.from({ length: usualExtent }, (_, at) => `x${at + 1}`);
    return { separator, header: rows[0], names, dataAfterLine: declared ? 1 : 0 };
  }
  // A comment that is not as wide as the rows names no columns.
  if (!header || (!reading.headerFits && separator === SPACES && header.cells[0].startsWith("#"))) {
    const first = rows.find((row) => row.read.some(isNumber)) ?? rows[0];
    throw new InputError(
      `${file}, line ${first.line}: ${quote(first.cells.join(separator))} looks like data, not column names. ` +
        "Add a line above it that names the columns, or give --no-header ({ header: false }).",
    );
  }
  const names = header.cells.slice(0, Math.max(header.extent, usualExtent)).map(tidyName);
  if (names.length > tableLimits.columns) throw pastLimit(file, tableLimits.columns, "columns");
  names[0] = withoutCommentMark(separator === SPACES ? names[0].replace(/^#(?=\p{L})/u, "# ") : names[0]);
  if (reading.hasRowNames) names.unshift("");
  return { separator, header, names, dataAfterLine: (unitsRow(reading, header, file) ?? header).line };
}

/**
 * R's `write.table` begins each row with its name, for which the header has no cell. Its quotes, round that name and
 * not round numbers, tell this from a header that lacks a name by mistake.
 */
function withRowNames(reading: Reading, text: string): Reading {
  const { header, rows, usualExtent } = reading;
  if (header?.cells.length !== usualExtent - 1) return reading;
  const body = rows.filter(({ line }) => line > header.line);
  const lines = text.split("\n", rows.at(-1)?.line);
  const isNamed = ({ line, cells }: Row): boolean =>
    lines[line - 1].startsWith('"') && cells.slice(1).some((cell) => !lines[line - 1].includes(`"${cell}"`));
  const hasRowNames = body.every(isNamed) && new Set(body.map(({ cells }) => cells[0])).size === body.length;
  return hasRowNames ? { ...reading, hasRowNames, headerFits: true } : reading;
}

export function overlongRow(file: string, line: number): InputError {
  const limit = tableLimits.charactersInRow.toLocaleString("en");
  return new InputError(`${file}, line ${line}: the row runs past the limit of ${limit} characters. Is a quote open?`);
}

function readWith(separator: string, sample: readonly Row[]): Reading {
  const rows = sample.map((row) => ({ ...row, read: row.cells.slice(0, tableLimits.columns).map(readCell) }));
  const withNumbers = rows.filter((row) => row.read.some(isNumber));
  const body = withNumbers.length > 0 ? withNumbers : rows;
  const usualLength = commonest(body.map((row) => row.cells.length));
  const usualExtent = commonest(body.map((row) => row.extent));
  const numberColumns = Array.from({ length: Math.min(usualLength, tableLimits.columns) }, (_, at) => at).filter(
    (at) => count(body, (row) => isNumber(row.read[at])) > count(body, (row) => row.read[at] === "word"),
  );
  const isData = ({ read }: SampledRow): boolean =>
    numberColumns.every((at) => read[at] !== "word") &&
    count(numberColumns, (at) => isNumber(read[at])) > numberColumns.length / 2;
  const fits = (row: Row): boolean => row.extent <= usualLength && row.cells.length >= usualExtent;

  const firstData = rows.findIndex(isData);
  const above = (firstData < 0 ? rows : rows.slice(0, firstData)).filter((row) => row.read.includes("word"));
  const rank = (row: SampledRow, at: number): number[] => [
    Number(fits(row)),
    namesIn(row),
    Number(!row.cells[0].startsWith("#")),
    Number(!standsApart(row, above[at + 1])),
    // Of several comments, the last names the columns.
    row.cells[0].startsWith("#") ? at : 0,
  ];
  const header = above.length > 0 ? best(above, rank) : undefined;
  return { separator, rows, usualExtent, numberColumns, header, headerFits: header !== undefined && fits(header) };
}

/** A number may be a name, such as a year, and a row index has none. */
function namesIn({ read, cells }: SampledRow): number {
  return count(read, (cell) => cell === "word") + count(read, isNumber) / 2 + Number(cells[0] === "");
}

/** A title is often parted from the header by a blank line. */
function standsApart(row: Row, next: SampledRow | undefined): boolean {
  return next !== undefined && next.line > row.line + 1 && !next.read.some(isNumber);
}

/** The right separator gives a header as wide as the rows, and leaves the most text in whole numbers. */
function plausibility({ rows, headerFits, usualExtent, numberColumns }: Reading): number[] {
  let inNumbers = 0;
  for (const { read, cells } of rows) {
    for (const at of numberColumns) if (isNumber(read[at])) inNumbers += cells[at].length + 1;
  }
  return [Number(headerFits && usualExtent > 1 && inNumbers > 0), inNumbers, Number(headerFits), usualExtent];
}

/** Brackets, dashes and signs are plainly units. Any other words under the header might be the real header. */
function unitsRow({ rows, numberColumns }: Reading, header: SampledRow, file: string): Row | undefined {
  const next = rows[rows.indexOf(header) + 1];
  if (!next || next.read.some(isNumber) || next.cells[0].startsWith("#")) return undefined;
  const words = numberColumns.filter((at) => next.read[at] === "word" && next.cells[at] !== header.cells[at]);
  const units = numberColumns.map((at) => next.cells[at] ?? "").filter((cell) => cell !== "");
  if (units.length > 1 && units.every((cell) => plainUnit.test(cell))) return next;
  if (words.length < 2 || next.badQuote) return undefined;
  throw new InputError(
    `${file}, line ${next.line}, column ${quote(header.cells[words[0]] ?? "")}: ${quote(next.cells[words[0]])} is not a ` +
      `number, so lines ${header.line} and ${next.line} both look like headers. Keep the one that names the columns.`,
  );
}

/** The first item with the highest rank, where ranks compare like words in a dictionary. */
function best<Item>(items: readonly Item[], rankOf: (item: Item, at: number) => number[]): Item {
  const ranked = items.map((item, at) => ({ item, rank: rankOf(item, at) }));
  ranked.sort((a, b) => b.rank.map((part, at) => part - a.rank[at]).find((gap) => gap !== 0) ?? 0);
  return ranked[0].item;
}

function commonest(values: readonly number[]): number {
  return values.length === 0 ? 0 : best([...new Set(values)], (value) => [count(values, (v) => v === value), value]);
}

function count<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  return items.filter(test).length;
}
