import { rising } from "../interval.ts";
import { exponential } from "../kernel/exp-log.ts";
import { defineRareOperator, passOf } from "../kernel/kernel.ts";
import { inPasses } from "../kernel/loops.ts";
import { abs, add, both, choose, divide, less, multiply, subtract, type Wat, withSignOf } from "../kernel/wat.ts";
import type { RegressionFunction } from "../regression-function.ts";

/** Lambert's continued fraction x / (1 + x² / (3 + x² / (5 + …))), cut off at 17: exact to the last place below 0.7. */
function nearZero(x: Wat): Wat {
  const polynomial = (...coefficients: number[]): Wat =>
    coefficients.map(both).reduce((sum, next) => add(multiply(sum, multiply(x, x)), next));
  const shortfall = divide(
    polynomial(44, 12_870, 810_810, 11_486_475),
    polynomial(45, 13_860, 945_945, 16_216_200, 34_459_425),
  );
  return subtract(x, multiply(x, multiply(multiply(x, x), shortfall)));
}

const kernel = defineRareOperator(() =>
  inPasses(
    (x) => multiply(abs(x), both(2)),
    passOf(exponential),
    (x, _, power) => {
      const elsewhere = subtract(both(1), divide(both(2), add(power, both(1))));
      return withSignOf(choose(less(abs(x), both(0.7)), nearZero(x), elsewhere), x);
    },
  ),
);
const oneMinusSquare = defineRareOperator(() => inPasses((x) => subtract(both(1), multiply(x, x))));

export const tanh: RegressionFunction<"tanh"> = {
  name: "tanh",
  arity: 1,
  kernel,
  derivatives: [({ slope, value, times, apply }) => [1, times(slope, apply(oneMinusSquare, value))]],
  bounds: (x) => rising(kernel, x),
  spellings: { latex: "\\tanh" },
  insertion: { weight: 1, argument: "scaled" },
};
