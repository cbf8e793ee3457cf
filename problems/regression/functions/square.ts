import { defineFormula } from "../kernel/kernel.ts";
import * as wat from "../kernel/wat.ts";
import type { RegressionFunction } from "../regression-function.ts";
import { multiply } from "./arithmetic/multiply.ts";

export const square: RegressionFunction<"square"> = {
  name: "square",
  arity: 1,
  javascript: "(x) => x * x",
  kernel: defineFormula(1, (x) => wat.multiply(x, x)),
  derivatives: [({ slope, x, times }) => [2, times(slope, x)]],
  bounds: (x) => multiply.bounds(x, x, true),
  expand: (algebra, x) => algebra.inside("sqrt", x) ?? algebra.times(x, x),
  write(writer, x) {
    let [base, exponent] = [x, 2];
    for (; writer.mergesPowers && base.name === "square" && base.children.length > 0; exponent *= 2)
      [base] = base.children;
    return writer.power(base, exponent);
  },
  insertion: { weight: 2, argument: "any" },
};
