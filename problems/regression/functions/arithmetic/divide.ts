import { hull, UNBOUNDED } from "../../interval.ts";
import { defineFormula, type Operator } from "../../kernel/kernel.ts";
import * as wat from "../../kernel/wat.ts";
import type { RegressionFunction } from "../../regression-function.ts";

const isZero = (value: wat.Wat): wat.Wat => wat.equal(value, wat.both(0));

const kernel = defineFormula(2, wat.divide);
export const divideOrZero: Operator = defineFormula(2, (x, y) => wat.zeroWhere(wat.divide(x, y), isZero(y)));
export const divideOrOne: Operator = defineFormula(2, (x, y) => wat.choose(isZero(y), wat.both(1), wat.divide(x, y)));

export const divide: RegressionFunction<"/"> = {
  name: "/",
  arity: 2,
  javascript: "(x, y) => (y === 0 ? 0 : x / y)",
  kernel,
  protectedKernel: divideOrZero,
  derivatives: [
    ({ slope, y, apply }) => [1, apply(kernel, slope, y)],
    ({ slope, value, y, times, apply }) => [-1, apply(kernel, times(slope, value), y)],
  ],
  bounds: ([a, b], [c, d]) => (c <= 0 && d >= 0 ? UNBOUNDED : hull(a / c, a / d, b / c, b / d)),
  expand: (algebra, x, y) => algebra.times(x, algebra.inverse(y)),
  write: (writer, x, y) => writer.quotient(x, y),
};
