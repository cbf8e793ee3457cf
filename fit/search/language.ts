import { type FunctionName, type Language, languageOf } from "../../problems/regression/language.ts";

export const MAX_FORMULA_SIZE = 200;

/** Nothing is protected here. Every formula may add and multiply, as its scaling needs both. */
export function formulaLanguage(functions: readonly FunctionName[], inputs: readonly string[]): Language {
  return languageOf({
    functions: [...new Set(["+", "*", ...functions] as const)],
    inputs,
    constants: true,
    meanings: { "/": "divide", sqrt: "sqrt", log: "log" },
  });
}
