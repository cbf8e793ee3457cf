import { oneOf, parseOptions } from "../../core/parts/options.ts";
import type { Formula } from "../formula.ts";
import { literal, type Notation, PLAIN } from "./notation.ts";

// Columns are looked up by name, so no name can clash with a keyword or with another.
const codeWith = (language: string, library: string): Notation => ({
  ...PLAIN,
  name: language,
  input: (name) => `row[${literal(name)}]`,
  callee: (name) => `${library}.${name}`,
  power: (base, exponent) => `${base} ** ${exponent}`,
  mergesPowers: false,
  times: (left, right) => `${left} * ${right}`,
  divide: " / ",
});

/** All is made a float: Python computes with whole numbers exactly, and those of pandas wrap around. */
const PYTHON: Notation = {
  ...codeWith("python", "math"),
  input: (name) => `float(row[${literal(name)}])`,
  number: (value) => PLAIN.number(value).replace(/^\d+$/, "$&.0"),
};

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

function comment({ target, inputs }: Formula, mark: string): string[] {
  return [
    `${mark} Predicts ${literal(target)} from a row of numbers, given by column name.`,
    ...inputs.map(({ name, min, max }) => `${mark} ${literal(name)} was fitted from ${min} to ${max}.`),
  ];
}

const WRITERS = {
  js: (formula) => [
    ...comment(formula, "//"),
    "export function predict(row) {",
    `  return ${formula.writtenIn(codeWith("js", "Math"))};`,
    "}",
  ],
  // In the first two lines, Python would take a name such as "coding: x" for the file's encoding.
  python: (formula) => [
    "import math\n\n",
    ...comment(formula, "#"),
    "def predict(row):",
    `    return ${formula.writtenIn(PYTHON)}`,
  ],
  latex: (formula) => [`${LATEX.input(formula.target)} = ${formula.writtenIn(LATEX)}`],
} satisfies Record<string, (formula: Formula) => string[]>;

export type ExportLanguage = keyof typeof WRITERS;
export const EXPORT_LANGUAGES = Object.keys(WRITERS) as readonly ExportLanguage[];

/** The formula as a module with the one function `predict(row)`, or as a LaTeX equation without its delimiters. */
export function exportFormula(formula: Formula, language: ExportLanguage): string {
  return `${WRITERS[parseOptions("exportFormula", oneOf(EXPORT_LANGUAGES), language)](formula).join("\n")}\n`;
}
