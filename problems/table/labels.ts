import { type Labels, tidyName } from "./table.ts";

/** Unlike among numbers, "none" and "-" may be what a row is. Written so that Python reads it alike. */
export const BLANK_LABEL = /^(?:na|n\/a|#n\/a|<na>|nan|null|\?)$/i;
const MOST_LABELS = 256;
const LONGEST_LABEL = 200;

/** A cell as the name of a category. */
export function labelOf(text: string): string {
  const label = tidyName(text);
  return BLANK_LABEL.test(label) ? "" : label;
}

/** Notes what each cell of a column says, for as long as the column might be one of categories. */
export class LabelReader {
  readonly #texts = [""];
  readonly #codeOfCell = new Map<string, number>();
  #codes = new Uint8Array(64);
  #rows = 0;
  #isFull = false;

  add(cell: string): void {
    if (this.#isFull) return;
    if (this.#rows === this.#codes.length) {
      const longer = new Uint8Array(2 * this.#rows);
      longer.set(this.#codes);
      this.#codes = longer;
    }
    this.#codes[this.#rows++] = this.#codeOfCell.get(cell) ?? this.#newCode(cell);
  }

  finish(): Labels {
    return { texts: this.#texts, codes: this.#codes.subarray(0, this.#rows) };
  }

  #newCode(cell: string): number {
    const label = labelOf(cell);
    if (!this.#texts.includes(label)) this.#texts.push(label);
    this.#isFull = this.#texts.length === MOST_LABELS || label.length > LONGEST_LABEL;
    const code = this.#texts.indexOf(label);
    this.#codeOfCell.set(cell, code);
    return code;
  }
}
