import { type DecimalMark, looksLikeDate, type NumberCell, readBoolean, readCell, timesPowerOfTen } from "../cell.ts";
import { LabelReader } from "../labels.ts";
import { type ColumnContent, type Labels, quote } from "../table.ts";
import { GrowingColumn } from "./growing-column.ts";

interface Example {
  readonly text: string;
  readonly line: number;
}

const decimalMarks = [".", ","] as const;

/** Gathers one column. Of its text it keeps only a few cells: possible categories, and what an error might quote. */
export class ColumnReader {
  readonly #file: string;
  readonly #name: string;
  readonly #values: GrowingColumn;
  /** For each row, the character code of the mark in an ambiguous number, else 0. */
  #ambiguousMarks = new Uint8Array(0);
  #numbers = 0;
  #sum = 0;
  /** What the sum would gain if the likes of 1,234 were thousands. */
  #ambiguousGain = 0;
  readonly #labels = new LabelReader();
  #words = 0;
  #firstWord: Example | undefined;
  readonly #firstClear: Partial<Record<DecimalMark, Example>> = {};
  readonly #firstAmbiguous: Partial<Record<DecimalMark, Example>> = {};
  readonly #firstWithUnit = new Map<string, Example>();
  #lastUnit: string | undefined;

  constructor(file: string, name: string, mostRows: number) {
    this.#file = file;
    this.#name = name;
    this.#values = new GrowingColumn(mostRows);
  }

  get holdsNumbers(): boolean {
    return this.#numbers > 0 && this.#numbers >= this.#words;
  }

  get mean(): number {
    return this.#sum / this.#numbers;
  }

  get labels(): Labels {
    return this.#labels.finish();
  }

  /** Whether the number could be the total of those so far, allowing for rounding. */
  addsUpTo({ value, ambiguous }: NumberCell): boolean {
    const isNear = (total: number, sum: number): boolean => Math.abs(total - sum) < Math.abs(sum) / 200;
    return isNear(value, this.#sum) || isNear(ambiguous ? 1000 * value : value, this.#sum + this.#ambiguousGain);
  }

  /** The decimal marks that this column shows beyond doubt. */
  get marks(): DecimalMark[] {
    return this.holdsNumbers ? decimalMarks.filter((mark) => this.#firstClear[mark]) : [];
  }

  add(text: string, row: number, line: number): void {
    this.#labels.add(text);
    const cell = readCell(text);
    if (cell === "word") {
      this.#words++;
      this.#firstWord ??= { text, line };
    } else if (cell !== "missing") this.#addNumber(cell, text, row, line);
  }

  /** `tableMarks` are those of all columns together, which settle what 1,234 means. */
  finish(rows: number, tableMarks: ReadonlySet<DecimalMark>, separator: string): ColumnContent {
    const word = this.#firstWord;
    const booleans = word && this.#booleans(rows);
    if (booleans) return { kind: "numbers", values: booleans, form: "boolean" };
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

    const values = this.#values.finish(rows);
    let decimalMark = decimalMarks.find((mark) => this.#firstClear[mark]);
    for (const mark of decimalMarks) {
      const example = this.#firstAmbiguous[mark];
      if (!example || this.#firstClear[mark]) continue;
      const shown = new Set(tableMarks);
      if (separator === "," && mark === ".") shown.add(".");
      if (shown.size !== 1) return { kind: "faulty", problem: this.#ambiguity(example, mark) };
      if (!shown.has(mark)) this.#readAsThousands(values, mark);
      [decimalMark] = shown;
    }
    if (!this.#firstWithUnit.has("%")) return { kind: "numbers", values, decimalMark };
    for (let row = 0; row < rows; row++) values[row] = timesPowerOfTen(values[row], -2);
    return { kind: "numbers", values, decimalMark, form: "percent" };
  }

  #booleans(rows: number): Float64Array | undefined {
    const { texts, codes } = this.labels;
    const meanings = texts.map((text) => (readCell(text) === "missing" ? Number.NaN : readBoolean(text)));
    if (codes.length < rows || meanings.includes(undefined)) return undefined;
    return new Float64Array(codes).map((code) => meanings[code] as number);
  }

  #addNumber({ value, mark, ambiguous, unit }: NumberCell, text: string, row: number, line: number): void {
    this.#values.set(row, value);
    this.#numbers++;
    this.#sum += value;
    if (mark && ambiguous) {
      this.#markAmbiguous(row, mark);
      this.#ambiguousGain += 999 * value;
      this.#firstAmbiguous[mark] ??= { text, line };
    } else if (mark) this.#firstClear[mark] ??= { text, line };
    if (unit !== this.#lastUnit && value !== 0) {
      this.#lastUnit = unit;
      if (!this.#firstWithUnit.has(unit)) this.#firstWithUnit.set(unit, { text, line });
    }
  }

  #markAmbiguous(row: number, mark: DecimalMark): void {
    if (row >= this.#ambiguousMarks.length) {
      const marks = new Uint8Array(2 * row + 64);
      marks.set(this.#ambiguousMarks);
      this.#ambiguousMarks = marks;
    }
    this.#ambiguousMarks[row] = mark.charCodeAt(0);
  }

  #readAsThousands(values: Float64Array, mark: DecimalMark): void {
    this.#ambiguousMarks.forEach((code, row) => {
      if (code === mark.charCodeAt(0)) values[row] = Math.round(values[row] * 1000);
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
