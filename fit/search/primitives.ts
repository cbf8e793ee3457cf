import { type FunctionChoice, functionsNamed } from "../../problems/regression/functions/index.ts";
import { RegressionPrimitives } from "../../problems/regression/primitives.ts";

export const MAX_FORMULA_SIZE = 200;

/** Nothing is protected here. Every formula may add and multiply, as its scaling needs both. */
export function formulaPrimitives(names: readonly FunctionChoice[], inputs: readonly string[]): RegressionPrimitives {
  const functions = functionsNamed([...new Set(["+", "*", ...names] as const)]);
  return new RegressionPrimitives({ functions, inputs, constants: true, protect: false });
}
