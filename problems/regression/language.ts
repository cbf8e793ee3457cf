import { type Primitive, PrimitiveSet } from "../../core/program/primitives.ts";
import { codeOf } from "./kernel/kernel.ts";
import type { Operator } from "./kernel/operators.ts";

/** The functions that a regression may use, in the order in which they become primitives. */
export const FUNCTION_NAMES = ["+", "-", "*", "/", "square", "sqrt", "sin", "cos", "exp", "log"] as const;
export type FunctionName = (typeof FUNCTION_NAMES)[number];

export const ARITHMETIC: readonly FunctionName[] = ["+", "-", "*", "/"];

const PROTECTED: Record<FunctionName, Operator> = {
  "+": "add",
  "-": "subtract",
  "*": "multiply",
  "/": "divideOrZero",
  square: "square",
  sqrt: "sqrtOfMagnitude",
  sin: "sin",
  cos: "cos",
  exp: "exp",
  log: "logOfMagnitudeOrZero",
};

const CONSTANT: Primitive = { name: "constant", arity: 0, draw: (random) => 2 * random.float() - 1 };

export interface Vocabulary {
  readonly functions: readonly FunctionName[];
  readonly inputs: readonly string[];
  readonly constants?: boolean;
  /** The functions that mean something other than usual. */
  readonly meanings?: Partial<Record<FunctionName, Operator>>;
}

/** A regression's primitives (functions, inputs, then the constant), and what they mean to the kernel. */
export interface Language {
  readonly primitives: PrimitiveSet;
  /** The kernel's instruction for each symbol. */
  readonly codes: Uint8Array;
  /** The symbol of the first input. */
  readonly firstInput: number;
}

export function languageOf({ functions, inputs, constants = false, meanings }: Vocabulary): Language {
  const primitives = new PrimitiveSet([
    ...functions.map((name) => ({ name, arity: ARITHMETIC.includes(name) ? 2 : 1 })),
    ...inputs.map((name) => ({ name, arity: 0 })),
    ...(constants ? [CONSTANT] : []),
  ]);
  const codes = Uint8Array.from(primitives.all, ({ arity, draw }, symbol) => {
    if (arity === 0) return codeOf(draw ? "constant" : "input");
    return codeOf(meanings?.[functions[symbol]] ?? PROTECTED[functions[symbol]]);
  });
  return { primitives, codes, firstInput: functions.length };
}
