import { defineFormula } from "../kernel/kernel.ts";
import * as wat from "../kernel/wat.ts";
import type { RegressionFunction } from "../regression-function.ts";
import { hasValue, scaled } from "../sum.ts";
import { divideOrZero } from "./arithmetic/divide.ts";

export const sqrt: RegressionFunction<"sqrt"> = {
  name: "sqrt",
  arity: 1,
  javascript: "(x) => Math.sqrt(Math.abs(x))",
  kernel: defineFormula(1, (x) => wat.sqrt(x)),
  protectedKernel: defineFormula(1, (x) => wat.sqrt(wat.abs(x))),
  // A row in which the root is 0 has an infinite slope, and is left out.
  derivatives: [({ slope, value, apply }) => [0.5, apply(divideOrZero, slope, value)]],
  bounds: ([a, b]) => [Math.sqrt(a), Math.sqrt(b)],
  /** √(cx) = √c √x */
  simplify(algebra, x) {
    const { coefficient, factors } = algebra.asTerm(x);
    const rest = algebra.asSum({ coefficient: Math.sign(coefficient), factors });
    return hasValue(rest) ? scaled(algebra.call("sqrt", rest), Math.sqrt(Math.abs(coefficient))) : rest;
  },
  spellings: { latex: (x) => `\\sqrt{${x}}` },
  insertion: { weight: 2, argument: "nonnegative" },
};
