import { InputError } from "../../../core/input-error.ts";
import { isNumber, readCell } from "../cell.ts";
import { pastLimit, quote, type Table, tableLimits } from "../table.ts";
import { ColumnReader } from "./column-reader.ts";
import type { Layout } from "./layout.ts";
import { type Row, SPACES } from "./rows.ts";

const totalLabel = /^(?:(?:grand |sub-? ?)?totals?|totale|totaal|sum|summe|suma|somme|gesamt|gesamtergebnis)\s?:?$/i;
const partialTotalLabel = /^(?:grand|sub)/i;
const statisticLabel = /^(?:mean|average|avg|median|min|max|minimum|maximum|count|std|stdev|sd|mittelwert|moyenne):?$/i;
const noteLabel = /^(?:[*†#]|(?:sources?|notes?|quelle)\s?:)/i;
const longestFooter = 100;

/** Sorts the rows under a header into data and the rest, and builds the table. */
export class TableBuilder {
  readonly layout: Layout;
  readonly #file: string;
  readonly #names: readonly string[];
  readonly #columns: readonly ColumnReader[];
  readonly #lines: number[] = [];
  /** Rows that are a footer if no data follows them. */
  #footer: Row[] = [];
  #lastLine = 0;
  #blankRows = 0;
  /** The line breaks within cells above the data, which begin no row of a spreadsheet. */
  #wrappedLines = 0;

  constructor(file: string, layout: Layout) {
    this.layout = layout;
    this.#file = file;
    this.#names = layout.names.map((name, at) => name || `column ${at + 1}`);
    const mostRows = Math.min(tableLimits.rows, Math.floor(tableLimits.cells / this.#names.length));
    this.#columns = this.#names.map((name) => new ColumnReader(file, name, mostRows));
    this.#names.forEach((name, at) => {
      const first = this.#names.indexOf(name);
      if (first === at) return;
      throw this.#error(layout.header, `columns ${first + 1} and ${at + 1} are both named ${quote(name)}. Rename one.`);
    });
  }

  add(row: Row): void {
    if (row.badQuote) {
      throw this.#error(row, 'a quoted cell is not closed properly. Close it, and write a quote inside it as "".');
    }
    const firstBlank = this.#lastLine + 1;
    this.#lastLine = row.lastLine;
    if (row.line <= this.layout.dataAfterLine) {
      this.#wrappedLines += row.lastLine - row.line;
      return;
    }
    if (this.#repeatsHeader(row) || this.#isComment(row)) return;
    if (this.#footer.length < longestFooter && this.#mayBeFooter(row)) {
      this.#footer.push(row);
      return;
    }
    if (this.#footer.length > 0) this.#takeFooterAsData();
    for (let line = firstBlank; line < row.line; line++) {
      // With one column, a blank line is how a missing value is saved.
      if (this.#columns.length === 1) this.#addData({ ...row, line, cells: [""], extent: 0 });
      else this.#blankRows++;
    }
    this.#addData(row);
  }

  finish(): Table {
    const rows = this.#lines.length;
    const { header, names, separator } = this.layout;
    if (rows === 0) throw this.#error(header, "there are no rows under the header.");
    const marks = new Set(this.#columns.flatMap((column) => column.marks));
    const columns = this.#columns.map((column, at) => ({
      name: this.#names[at],
      unnamed: names[at] === "",
      place: at,
      labels: column.labels,
      ...column.finish(rows, marks, separator),
    }));
    return {
      name: this.#file,
      columns: columns.filter((column) => !(column.unnamed && column.kind === "empty")),
      lines: Uint32Array.from(this.#lines),
      firstRow: this.#lines[0] - this.#wrappedLines,
      footerLines: this.#footer.map((row) => row.line),
      blankRows: this.#blankRows,
    };
  }

  #addData(row: Row): void {
    const width = this.#columns.length;
    if (row.extent > width || row.cells.length < width) throw this.#ragged(row);
    const index = this.#lines.length;
    if (index >= tableLimits.rows) throw pastLimit(this.#file, tableLimits.rows, "rows");
    if ((index + 1) * width > tableLimits.cells) throw pastLimit(this.#file, tableLimits.cells, "cells");
    this.#lines.push(row.line);
    for (let at = 0; at < width; at++) this.#columns[at].add(row.cells[at], index, row.line);
  }

  #takeFooterAsData(): void {
    for (const row of this.#footer) {
      const total = row.cells.find((cell) => totalLabel.test(cell));
      if (total) throw this.#error(row, `${quote(total)} marks totals amid the data. Delete the row, or rename it.`);
      this.#addData(row);
    }
    this.#footer = [];
  }

  #repeatsHeader({ cells, extent }: Row): boolean {
    const { header, dataAfterLine } = this.layout;
    return (
      dataAfterLine >= header.line &&
      extent === header.extent &&
      cells.every((cell, at) => at >= extent || cell === header.cells[at])
    );
  }

  #isComment({ cells }: Row): boolean {
    return (cells.length < this.#columns.length || this.layout.separator === SPACES) && /^#(?:\s|$)/.test(cells[0]);
  }

  #mayBeFooter({ cells, extent }: Row): boolean {
    const at = cells.findIndex((cell) => cell !== "");
    const label = cells[at];
    if (this.#lines.length === 0 || this.#columns.length === 1 || readCell(label) !== "word") return false;
    const outOfPlace = this.#columns[at]?.holdsNumbers;
    // In a text column, "Total" may be a firm and "average" a grade.
    if (totalLabel.test(label))
      return outOfPlace || partialTotalLabel.test(label) || this.#footer.length > 0 || this.#mayHoldTotals(cells);
    if (statisticLabel.test(label)) return outOfPlace || this.#footer.length > 0 || this.#holdsMeans(cells);
    if (cells.length === 1 || (extent === 1 && outOfPlace)) return true;
    const ragged = cells.length < this.#columns.length || extent > this.#columns.length;
    if (noteLabel.test(label)) return ragged || extent === 1 || (outOfPlace && label.includes(" "));
    return ragged && outOfPlace && label.includes(" ");
  }

  /** A row of totals leaves gaps, or else has a sum in it. */
  #mayHoldTotals(cells: readonly string[]): boolean {
    return (
      this.#holdsMeans(cells) ||
      this.#columns.some((column, at) => {
        const cell = readCell(cells[at] ?? "");
        return column.holdsNumbers && (!isNumber(cell) || column.addsUpTo(cell));
      })
    );
  }

  #holdsMeans(cells: readonly string[]): boolean {
    const matches = this.#columns.flatMap(({ mean }, at) => {
      const cell = readCell(cells[at] ?? "");
      return isNumber(cell) ? [Math.abs(cell.value - mean) <= Math.abs(mean) / 200] : [];
    });
    return matches.length > 0 && matches.every(Boolean);
  }

  #ragged(row: Row): InputError {
    const { header, separator, dataAfterLine } = this.layout;
    const width = this.#columns.length;
    const counts = `${dataAfterLine < header.line ? "the table" : `the header on line ${header.line}`} has ${width} columns, but this row`;
    if (row.extent > width) {
      const held =
        separator === SPACES ? "a space" : separator === "," ? "a comma, such as a decimal one" : quote(separator);
      const advice = `Name every column, one of row names too, and put quotes round any cell that holds ${held}.`;
      return this.#error(row, `${counts} has ${row.extent}, ending in ${quote(row.cells[row.extent - 1])}. ${advice}`);
    }
    const shortfall = `${quote(row.cells.join(separator))} stops before column ${quote(this.#names[row.cells.length])}`;
    return this.#error(row, `${counts} ${shortfall}. Complete it, with empty cells for missing values, or delete it.`);
  }

  #error(row: Row, complaint: string): InputError {
    return new InputError(`${this.#file}, line ${row.line}: ${complaint}`);
  }
}
