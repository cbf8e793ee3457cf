import { defineFormula } from "../../kernel/kernel.ts";
import * as wat from "../../kernel/wat.ts";
import type { RegressionFunction } from "../../regression-function.ts";
import { scaled } from "../../sum.ts";

export const subtract: RegressionFunction<"-"> = {
  name: "-",
  arity: 2,
  javascript: "(x, y) => x - y",
  kernel: defineFormula(2, wat.subtract),
  derivatives: [({ slope }) => [1, slope], ({ slope }) => [-1, slope]],
  bounds: ([a, b], [c, d]) => [a - d, b - c],
  expand: (algebra, x, y) => algebra.plus(x, scaled(y, -1)),
  write: (writer, x, y) => writer.sum(x, "-", y),
};
