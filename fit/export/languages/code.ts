import { type Formula, type Input, sourceFor } from "../../formula.ts";
import { literal, type Notation, PLAIN } from "../notation.ts";

/** Columns are looked up by name, so no name can clash with a keyword or with another. */
export const codeWith = (language: string, library: string): Notation => ({
  ...PLAIN,
  name: language,
  input: (name) => `row[${literal(name)}]`,
  callee: (name) => `${library}.${name}`,
  power: (base, exponent) => `${base} ** ${exponent}`,
  mergesPowers: false,
  times: (left, right) => `${left} * ${right}`,
  divide: " / ",
});

export function comment({ target, inputs }: Formula, mark: string, from: string): string[] {
  const facts = inputs.map((input) => {
    const { column, category } = sourceFor(input);
    const fact = category
      ? `is one of ${category.among.map(literal).join(", ")}`
      : `was fitted from ${input.min} to ${input.max}`;
    return `${mark} ${literal(column)} ${fact}.`;
  });
  return [`${mark} Predicts ${literal(target)} from ${from}.`, ...new Set(facts)];
}

/** The helper that turns a cell into the input's number, and its arguments after the cell, in JavaScript or Python. */
export function readerOf(input: Input): [helper: "number" | "category", rest: string] {
  const { column, category, decimalComma, dropsPercent } = sourceFor(input);
  if (category)
    return [
      "category",
      `${literal(column)}, [${category.is.map(literal).join(", ")}], [${category.among.map(literal).join(", ")}]`,
    ];
  const options = dropsPercent ? `, "${decimalComma ? "," : "."}", 1` : decimalComma ? ', ","' : "";
  return ["number", literal(column) + options];
}

/** The helpers that the formula's inputs need, of those given by name. */
export function helpersFor({ inputs }: Formula, helpers: Record<"column" | "number" | "category", string>): string[] {
  const needed = new Set(inputs.map((input) => readerOf(input)[0]));
  return needed.size === 0 ? [] : [helpers.column, ...[...needed].map((name) => helpers[name])];
}

// How the table reader takes a number apart, in patterns that mean the same in both languages.
export const NEGATIVE = String.raw`^\W?\s*\(.*\)$|\d-$`;
export const DECORATION = String.raw`[a-z]{0,2}\$|[¢-¥₠-⃀฿%()'’\s]|-$`;
export const BEFORE_THOUSANDS = String.raw`(?=(\d\d,)*\d{3}(\D|$))`;
