import { hull } from "../../interval.ts";
import { defineFormula } from "../../kernel/kernel.ts";
import * as wat from "../../kernel/wat.ts";
import type { RegressionFunction } from "../../regression-function.ts";

export const multiply: RegressionFunction<"*"> = {
  name: "*",
  arity: 2,
  javascript: "(x, y) => x * y",
  kernel: defineFormula(2, wat.multiply, { commutes: true }),
  derivatives: [({ slope, y, times }) => [1, times(slope, y)], ({ slope, x, times }) => [1, times(slope, x)]],
  bounds: ([a, b], [c, d], same) =>
    same && a < 0 && b > 0 ? hull(0, 0, a * a, b * b) : hull(a * c, a * d, b * c, b * d),
  expand: (algebra, x, y) => algebra.times(x, y),
  write: (writer, x, y) => writer.product(x, y),
};
