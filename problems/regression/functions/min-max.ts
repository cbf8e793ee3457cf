import { defineRareOperator } from "../kernel/kernel.ts";
import { inPasses } from "../kernel/loops.ts";
import * as wat from "../kernel/wat.ts";
import type { RegressionFunction } from "../regression-function.ts";

const oneIfEqual = defineRareOperator(() => inPasses((x, y) => wat.and(wat.equal(x, y), wat.both(1))));
const oneUnlessEqual = defineRareOperator(() => inPasses((x, y) => wat.zeroWhere(wat.both(1), wat.equal(x, y))));

function extreme<Name extends "min" | "max">(name: Name, spellings: Record<string, string>): RegressionFunction<Name> {
  return {
    name,
    arity: 2,
    kernel: defineRareOperator(() => inPasses((x, y) => wat.op(`f64x2.${name}`)(x, y))),
    // In a tie, the slope goes to the first argument.
    derivatives: [oneIfEqual, oneUnlessEqual].map((isTaken) => ({ slope, value, x, times, apply }) => [
      1,
      times(slope, apply(isTaken, value, x)),
    ]),
    bounds: ([a, b], [c, d]) => [Math[name](a, c), Math[name](b, d)],
    spellings: { latex: `\\${name}`, python: name, ...spellings },
  };
}

export const min: RegressionFunction<"min"> = extreme("min", { numpy: "np.minimum", sympy: "sympy.Min" });
export const max: RegressionFunction<"max"> = extreme("max", { numpy: "np.maximum", sympy: "sympy.Max" });
