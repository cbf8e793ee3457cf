import { defineFormula } from "../../kernel/kernel.ts";
import * as wat from "../../kernel/wat.ts";
import type { RegressionFunction } from "../../regression-function.ts";

export const add: RegressionFunction<"+"> = {
  name: "+",
  arity: 2,
  javascript: "(x, y) => x + y",
  kernel: defineFormula(2, wat.add, { commutes: true }),
  derivatives: [({ slope }) => [1, slope], ({ slope }) => [1, slope]],
  bounds: ([a, b], [c, d]) => [a + c, b + d],
  expand: (algebra, x, y) => algebra.plus(x, y),
  write: (writer, x, y) => writer.sum(x, "+", y),
};
