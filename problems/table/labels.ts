import { type Column, type Labels, tidyName } from "./table.ts";

/** Unlike among numbers, "none" and "-" may be what a row is. Written so that Python reads it alike. */
export const BLANK_LABEL = /^(?:na|n\/a|#n\/a|<na>|nan|null|\?)$/i;
const MOST_CATEGORIES = 20;
const MOST_LABELS = 256;
const LONGEST_LABEL = 200;

// Letter case is no slip in a unit such as mW, or in a genotype such as Aa.
const CASE_MATTERS = /^\p{Ll}\p{Lu}/u;
const PAIRS = /^(?:([a-z])\1)+$/i;

/** A cell as the name of a category. */
export function labelOf(text: string): string {
  const label = tidyName(text);
  return BLANK_LABEL.test(label) ? "" : label;
}

/**
 * Each category as its spellings, the commonest first. They are sorted, so that the order of the rows makes no
 * difference. A column that names single rows has none.
 */
export function categoriesOf({ kind, labels: { texts, codes } }: Column, rows: number): string[][] | undefined {
  if (kind !== "text" || codes.length < rows) return undefined;
  const counts = new Uint32Array(texts.length);
  for (const code of codes) counts[code]++;
  const countOf = (label: string): number => counts[texts.indexOf(label)];
  const labels = texts
    .filter((label) => countOf(label) > 0)
    .sort()
    .sort((a, b) => countOf(b) - countOf(a));
  const keyOf = (label: string): string =>
    label
      .normalize("NFKC")
      .toLowerCase()
      .replace(/(?<=\p{L})\.$/u, "");
  const alike = [...new Set(labels.map(keyOf))].sort().map((key) => labels.filter((label) => keyOf(label) === key));
  const categories = alike.flatMap((spellings) =>
    spellings.some((label) => CASE_MATTERS.test(label) || PAIRS.test(label))
      ? spellings.sort().map((label) => [label])
      : [spellings],
  );
  const named = categories.filter(([label]) => label !== "").length;
  return categories.length <= MOST_CATEGORIES && 2 * named <= rows - countOf("") ? categories : undefined;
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
