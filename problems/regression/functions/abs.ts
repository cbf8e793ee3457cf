import { defineRareOperator } from "../kernel/kernel.ts";
import { inPasses } from "../kernel/loops.ts";
import * as wat from "../kernel/wat.ts";
import type { RegressionFunction } from "../regression-function.ts";
import { hasValue, scaled } from "../sum.ts";

const timesSignOf = defineRareOperator(() => inPasses((x, y) => wat.multiply(x, wat.withSignOf(wat.both(1), y))));

export const abs: RegressionFunction<"abs"> = {
  name: "abs",
  arity: 1,
  kernel: defineRareOperator(() => inPasses((x) => wat.abs(x))),
  derivatives: [({ slope, x, apply }) => [1, apply(timesSignOf, slope, x)]],
  bounds: ([a, b]) => [Math.max(0, a, -b), Math.max(-a, b)],
  /** |cx| = |c| |x|, and ||x|| = |x| */
  simplify(algebra, x) {
    const { coefficient, factors } = algebra.asTerm(x);
    const rest = algebra.asSum({ coefficient: 1, factors });
    if (!hasValue(rest)) return rest;
    return scaled(algebra.inside("abs", rest) ? rest : algebra.call("abs", rest), Math.abs(coefficient));
  },
  spellings: { latex: (x) => `\\left|${x}\\right|`, python: "abs", sympy: "sympy.Abs" },
  insertion: { weight: 1, argument: "any" },
};
