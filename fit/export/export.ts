import { oneOf, parseOptions } from "../../core/parts/options.ts";
import type { Formula } from "../formula.ts";
import { literal, type Notation, PLAIN, written } from "./notation.ts";

export const EXPORT_LANGUAGES = ["js", "python", "latex"] as const;
export type ExportLanguage = (typeof EXPORT_LANGUAGES)[number];

// Columns are looked up by name, so no name can clash with a keyword or with another.
const codeWith = (library: string): Notation => ({
  ...PLAIN,
  input: (name) => `row[${literal(name)}]`,
  call: (name, argument) => `${library}.${name}(${argument})`,
  power: (base, exponent) => `${base} ** ${exponent}`,
  mergesPowers: false,
  times: (left, right) => `${left} * ${right}`,
  divide: " / ",
});

/** All is made a float: Python computes with whole numbers exactly, and those of pandas wrap around. */
const PYTHON: Notation = {
  ...codeWith("math"),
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
  input(name) {
    if (/^[a-z]$/i.test(name)) return name;
    const escaped = (sign: string): string => (LATEX_WORDS[sign] ? `\\${LATEX_WORDS[sign]}{}` : `\\${sign}`);
    return `\\text{${name.replace(/[\s\p{Cc}]+/gu, " ").replace(/[\\^~<>|{}$&#%_]/g, escaped)}}`;
  },
  number: (value) => PLAIN.number(value).replace(/e\+?(.+)/, " \\times 10^{$1}"),
  call: (name, argument) =>
    name === "sqrt" ? `\\sqrt{${argument}}` : `\\${name === "log" ? "ln" : name}\\left(${argument}\\right)`,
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

const WRITERS: Readonly<Record<ExportLanguage, (formula: Formula) => string[]>> = {
  js: (formula) => [
    ...comment(formula, "//"),
    "export function predict(row) {",
    `  return ${written(formula.program, codeWith("Math"))};`,
    "}",
  ],
  // In the first two lines, Python would take a name such as "coding: x" for the file's encoding.
  python: (formula) => [
    "import math\n\n",
    ...comment(formula, "#"),
    "def predict(row):",
    `    return ${written(formula.program, PYTHON)}`,
  ],
  latex: ({ target, program }) => [`${LATEX.input(target)} = ${written(program, LATEX)}`],
};

/** The formula as a module with the one function `predict(row)`, or as a LaTeX equation without its delimiters. */
export function exportFormula(formula: Formula, language: ExportLanguage): string {
  return `${WRITERS[parseOptions("exportFormula", oneOf(EXPORT_LANGUAGES), language)](formula).join("\n")}\n`;
}
