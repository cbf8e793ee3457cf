import type { Formula } from "../../formula.ts";
import { type Notation, PLAIN } from "../notation.ts";

const LATEX_WORDS: Readonly<Record<string, string>> = {
  "\\": "textbackslash",
  "^": "textasciicircum",
  "~": "textasciitilde",
  "<": "textless",
  ">": "textgreater",
  "|": "textbar",
};

const LATEX: Notation = {
  name: "latex",
  input(name) {
    if (/^[a-z]$/i.test(name)) return name;
    const escaped = (sign: string): string => (LATEX_WORDS[sign] ? `\\${LATEX_WORDS[sign]}{}` : `\\${sign}`);
    return `\\text{${name.replace(/[\s\p{Cc}]+/gu, " ").replace(/[\\^~<>|{}$&#%_]/g, escaped)}}`;
  },
  number: (value) => PLAIN.number(value).replace(/e\+?(.+)/, " \\times 10^{$1}"),
  callee: (name) => `\\operatorname{${name}}`,
  power: (base, exponent) => `${base}^{${exponent}}`,
  mergesPowers: true,
  times: (left, right) => `${left} \\cdot ${right}`,
  divide: (above, below) => `\\frac{${above}}{${below}}`,
  parentheses: (inner) => `\\left(${inner}\\right)`,
};

/** An equation without its delimiters. A category is an Iverson bracket: 1 if what it says is so, else 0. */
export function latexOf(formula: Formula): string[] {
  const input = (name: string): string => {
    const { column = name, category } = formula.inputs.find((other) => other.name === name)?.source ?? {};
    if (!category) return LATEX.input(name);
    return `[${LATEX.input(column)} = ${LATEX.input(name.slice(column.length + 1))}]`;
  };
  return [`${LATEX.input(formula.target)} = ${formula.writtenIn({ ...LATEX, input })}`];
}
