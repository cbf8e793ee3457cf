import { rising } from "../interval.ts";
import { logarithm, logOfMagnitudeOrZero } from "../kernel/exp-log.ts";
import { applied } from "../kernel/kernel.ts";
import type { RegressionFunction } from "../regression-function.ts";
import { constant, hasValue } from "../sum.ts";
import { divide } from "./arithmetic/divide.ts";

export const log: RegressionFunction<"log"> = {
  name: "log",
  arity: 1,
  javascript: "(x) => (x === 0 ? 0 : Math.log(Math.abs(x)))",
  kernel: logarithm,
  protectedKernel: logOfMagnitudeOrZero,
  derivatives: [({ slope, x, apply }) => [1, apply(divide.kernel, slope, x)]],
  bounds: (x) => rising(logarithm, x),
  /** log(cx) = log x + log c, and log(exp x) = x */
  simplify(algebra, x) {
    const { coefficient, factors } = algebra.asTerm(x);
    const rest = algebra.asSum({ coefficient: Math.sign(coefficient), factors });
    if (!hasValue(rest)) return rest;
    const pulled = constant(applied(logarithm, Math.abs(coefficient)));
    return algebra.plus(algebra.inside("exp", rest) ?? algebra.call("log", rest), pulled);
  },
  spellings: { latex: "\\ln", spreadsheet: "LN" },
  insertion: { weight: 2, argument: "positive" },
};
