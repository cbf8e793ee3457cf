import { rising } from "../interval.ts";
import { exponential } from "../kernel/exp-log.ts";
import { applied } from "../kernel/kernel.ts";
import type { RegressionFunction, SumAlgebra } from "../regression-function.ts";
import { constant, type Sum, scaled, type Term } from "../sum.ts";

/** A larger constant stays inside `exp`, where it may be what keeps the value in range. */
const LARGEST_EXPONENT_TO_PULL = 50;

export const exp: RegressionFunction<"exp"> = {
  name: "exp",
  arity: 1,
  kernel: exponential,
  derivatives: [({ slope, value, times }) => [1, times(slope, value)]],
  bounds: (x) => rising(exponential, x),
  /** exp(a + b) = exp(a) exp(b), and exp(−a) = 1 / exp(a) */
  simplify(algebra, x) {
    const pulled = x.map((term) => withoutExp(algebra, term));
    const rest = x.filter((_, index) => !pulled[index]);
    return pulled.reduce<Sum>(
      (product, factor) => (factor ? algebra.times(product, factor) : product),
      withExp(algebra, rest),
    );
  },
  spellings: { latex: "\\exp" },
  insertion: { weight: 2, argument: "scaled" },
};

function withExp(algebra: SumAlgebra, exponent: Sum): Sum {
  if (exponent.length === 0) return constant(1);
  const falls = algebra.has("/") && exponent.every(({ coefficient }) => coefficient === -1);
  return falls ? algebra.inverse(algebra.call("exp", scaled(exponent, -1))) : algebra.call("exp", exponent);
}

/** e to the power of a term, if that can be written without `exp`. */
function withoutExp(algebra: SumAlgebra, { coefficient, factors }: Term): Sum | undefined {
  if (factors.length === 0)
    return Math.abs(coefficient) < LARGEST_EXPONENT_TO_PULL ? constant(applied(exponential, coefficient)) : undefined;
  const inner = algebra.inside("log", [{ coefficient: 1, factors }]);
  if (inner && coefficient === -1 && algebra.has("/")) return algebra.inverse(inner);
  return coefficient === 1 ? inner : undefined;
}
