import { type DecimalMark, looksLikeDate, type NumberCell, readCell } from "./cell.ts";
import { type ColumnContent, quote } from "./table.ts";

interface Example {
  readonly text: string;
  readonly line: number;
}

const decimalMarks = [".", ","] as const;

/** Gathers one column. Of its text it keeps only the few cells that an error might quote. */
export class ColumnReader {
  readonly #file: string;
  readonly #name: string;
  #values = new Float64Array(0);
  /** For each row, the character code of the mark in an ambiguous number, else 0. */
  #ambiguousMarks = new Uint8Array(0);
  #numbers = 0;
  #sum = 0;
  #words = 0;
  #firstWord: Example | undefined;
  readonly #firstClear: Partial<Record<DecimalMark, Example>> = {};
  readonly #firstAmbiguous: Partial<Record<DecimalMark, Example>> = {};
  readonly #firstWithUnit = new Map<string, Example>();
  #lastUnit: string | undefined;

  constructor(file: string, name: string) {
    this.#file = file;
    this.#name = name;
  }

  get holdsNumbers(): boolean {
    return this.#numbers > 0 && this.#numbers >= this.#words;
  }

  get mean(): number {
    return this.#sum / this.#numbers;
  }

  /** The decimal marks that this column shows beyond doubt. */
  get marks(): DecimalMark[] {
    return this.holdsNumbers ? decimalMarks.filter((mark) => this.#firstClear[mark]) : [];
  }

  add(text: string, row: number, line: number): void {
    const cell = readCell(text);
    if (cell === "word") {
      this.#words++;
      this.#firstWord ??= { text, line };
    } else if (cell !== "missing") this.#addNumber(cell, text, row, line);
  }

  /** `tableMarks` are those of all columns together, which settle what 1,234 means. */
  finish(rows: number, tableMarks: ReadonlySet<DecimalMark>, separator: string): ColumnContent {
    const word = this.#firstWord;
    if (word && !this.holdsNumbers) {
      const kind = looksLikeDate(word.text) ? "dates" : "text";
      return { kind, problem: this.#about(word, `is not a number: the column holds ${kind}.`) };
    }
    if (this.#numbers === 0) return { kind: "empty", problem: `${this.#file}: column ${quote(this.#name)} is empty.` };
    const problem =
      (word && this.#about(word, "is not a number. Correct it, or empty the cell if the value is missing.")) ??
      this.#clash(Object.values(this.#firstClear), "decimal mark") ??
      this.#clash([...this.#firstWithUnit.values()], "unit");
    if (problem) return { kind: "faulty", problem };

    this.#resize(rows);
    for (const mark of decimalMarks) {
      const example = this.#firstAmbiguous[mark];
      if (!example || this.#firstClear[mark]) continue;
      const shown = new Set(tableMarks);
      if (separator === "," && mark === ".") shown.add(".");
      if (shown.size !== 1) return { kind: "faulty", problem: this.#ambiguity(example, mark) };
      if (!shown.has(mark)) this.#readAsThousands(mark);
    }
    return { kind: "numbers", values: this.#values };
  }

  #addNumber({ value, mark, ambiguous, unit }: NumberCell, text: string, row: number, line: number): void {
    if (row >= this.#values.length) this.#resize(Math.max(64, 2 * row));
    this.#values[row] = value;
    this.#numbers++;
    this.#sum += value;
    if (mark && ambiguous) {
      this.#ambiguousMarks[row] = mark.charCodeAt(0);
      this.#firstAmbiguous[mark] ??= { text, line };
    } else if (mark) this.#firstClear[mark] ??= { text, line };
    if (unit !== this.#lastUnit && value !== 0) {
      this.#lastUnit = unit;
      if (!this.#firstWithUnit.has(unit)) this.#firstWithUnit.set(unit, { text, line });
    }
  }

  #resize(rows: number): void {
    const values = new Float64Array(rows).fill(Number.NaN);
    values.set(this.#values.subarray(0, rows));
    this.#values = values;
    const marks = new Uint8Array(rows);
    marks.set(this.#ambiguousMarks.subarray(0, rows));
    this.#ambiguousMarks = marks;
  }

  #readAsThousands(mark: DecimalMark): void {
    this.#ambiguousMarks.forEach((code, row) => {
      if (code === mark.charCodeAt(0)) this.#values[row] = Math.round(this.#values[row] * 1000);
    });
  }

  #ambiguity(example: Example, mark: DecimalMark): string {
    const whole = example.text.replace(mark, "");
    const fraction = example.text.replace(/[.,]\d{3}/, (decimals) => `${decimals}0`);
    const advice = `Save the column without thousands separators (${whole}), or with a fourth decimal (${fraction}).`;
    return this.#about(example, `is ambiguous: "${mark}" may mark thousands or decimals. ${advice}`);
  }

  #clash([first, second]: readonly Example[], what: string): string | undefined {
    if (!second) return undefined;
    const complaint = `differs in its ${what} from ${quote(first.text)} on line ${first.line}.`;
    return this.#about(second, `${complaint} Write the whole column one way.`);
  }

  #about({ text, line }: Example, complaint: string): string {
    return `${this.#file}, line ${line}, column ${quote(this.#name)}: ${quote(text)} ${complaint}`;
  }
}
