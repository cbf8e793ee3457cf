import { InputError } from "../../core/input-error.ts";
import { oneOf, parseOptions } from "../../core/parts/options.ts";
import type { Formula } from "../formula.ts";
import { javascriptOf } from "./languages/javascript.ts";
import { latexOf } from "./languages/latex.ts";
import { numpyOf, pythonOf, sympyOf } from "./languages/python.ts";
import { spreadsheetOf } from "./languages/spreadsheet.ts";

const WRITERS = {
  js: javascriptOf,
  python: pythonOf,
  numpy: numpyOf,
  sympy: sympyOf,
  spreadsheet: spreadsheetOf,
  latex: latexOf,
} satisfies Record<string, (formula: Formula) => string[]>;

export type ExportLanguage = keyof typeof WRITERS;
export const EXPORT_LANGUAGES = Object.keys(WRITERS) as readonly ExportLanguage[];

/** The formula as a module with the function `predict`, as a spreadsheet's formula, or as a LaTeX equation. */
export function exportFormula(formula: Formula, language: ExportLanguage): string {
  const write = WRITERS[parseOptions("exportFormula", oneOf(EXPORT_LANGUAGES), language)];
  const unwritten = formula.functions.find(({ spellings }) => language !== "latex" && !spellings?.[language]);
  if (unwritten) {
    throw new InputError(
      `the formula calls your own function ${unwritten.name}: say how to write it, with code: { ${language}: (x) => … }`,
    );
  }
  return `${write(formula).join("\n")}\n`;
}
