import type { RegressionFunction } from "../regression-function.ts";
import { abs } from "./abs.ts";
import { add } from "./arithmetic/add.ts";
import { divide } from "./arithmetic/divide.ts";
import { multiply } from "./arithmetic/multiply.ts";
import { subtract } from "./arithmetic/subtract.ts";
import { exp } from "./exp.ts";
import { log } from "./log.ts";
import { max, min } from "./min-max.ts";
import { pow } from "./pow.ts";
import { sqrt } from "./sqrt.ts";
import { square } from "./square.ts";
import { tanh } from "./tanh.ts";
import { cos } from "./trigonometric/cos.ts";
import { acos, asin, atan } from "./trigonometric/inverse-trigonometric.ts";
import { sin } from "./trigonometric/sin.ts";

/** In the order in which they become primitives. Results depend on that, so a new one goes last. */
const BUILT_IN = [
  add,
  subtract,
  multiply,
  divide,
  square,
  sqrt,
  sin,
  cos,
  exp,
  log,
  pow,
  abs,
  tanh,
  asin,
  acos,
  atan,
  min,
  max,
];

export type FunctionName = (typeof BUILT_IN)[number]["name"];

export const FUNCTION_NAMES: readonly FunctionName[] = BUILT_IN.map(({ name }) => name);
export const ARITHMETIC: readonly FunctionName[] = ["+", "-", "*", "/"];
export const COMMON_FUNCTIONS: readonly FunctionName[] = [...ARITHMETIC, "square", "sqrt", "sin", "cos", "exp", "log"];

/** The name of a built-in function, or a user's own. */
export type FunctionChoice = FunctionName | RegressionFunction;

export function functionsNamed(choices: readonly FunctionChoice[]): RegressionFunction[] {
  return choices.map((choice) => (typeof choice === "string" ? BUILT_IN[FUNCTION_NAMES.indexOf(choice)] : choice));
}

export function ownAmong(choices: readonly FunctionChoice[]): RegressionFunction[] {
  return choices.filter((choice) => typeof choice !== "string");
}
