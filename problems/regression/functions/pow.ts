import { hull, UNBOUNDED, widened } from "../interval.ts";
import { exponential, logarithm, logOfMagnitudeOrZero } from "../kernel/exp-log.ts";
import { applied, defineRareOperator, type Operator, passOf } from "../kernel/kernel.ts";
import { inPasses } from "../kernel/loops.ts";
import {
  abs,
  and,
  both,
  choose,
  equal,
  less,
  multiply,
  op,
  or,
  type Wat,
  withSignOf,
  zeroWhere,
} from "../kernel/wat.ts";
import type { RegressionFunction } from "../regression-function.ts";
import { constant, hasValue, scaled } from "../sum.ts";
import { divideOrZero } from "./arithmetic/divide.ts";

/** The rounding of y ln x, which is at most about 745, is magnified by `exp`. */
const SLACK = 1e-12;

const isWhole = (value: Wat): Wat => equal(value, op("f64x2.nearest")(value));

/** |x|ʸ as exp(y ln|x|), amended by `finish`. 0⁰ is 1. */
const powerOfMagnitude = (finish: (x: Wat, y: Wat, magnitude: Wat) => Wat): Operator =>
  defineRareOperator(() =>
    inPasses(
      (x) => abs(x),
      passOf(logarithm),
      (x, y, log) => zeroWhere(multiply(y, log), and(equal(x, both(0)), equal(y, both(0)))),
      passOf(exponential),
      finish,
    ),
  );

// A negative number has only whole powers. A comparison that holds is all ones, which is a NaN.
const kernel = powerOfMagnitude((x, y, magnitude) => {
  const isOdd = zeroWhere(isWhole(y), isWhole(multiply(y, both(0.5))));
  return or(choose(isOdd, withSignOf(magnitude, x), magnitude), zeroWhere(less(x, both(0)), isWhole(y)));
});

export const pow: RegressionFunction<"pow"> = {
  name: "pow",
  arity: 2,
  javascript: "(x, y) => (x === 0 && y < 0 ? 0 : Math.abs(x) ** y)",
  kernel,
  protectedKernel: powerOfMagnitude((x, y, magnitude) =>
    zeroWhere(magnitude, and(equal(x, both(0)), less(y, both(0)))),
  ),
  derivatives: [
    ({ slope, value, x, y, times, apply }) => [1, apply(divideOrZero, times(times(slope, value), y), x)],
    ({ slope, value, x, times, apply }) => [1, times(times(slope, value), apply(logOfMagnitudeOrZero, x))],
  ],
  bounds([a, b], [c, d]) {
    if (a < 0 && !(c === d && Number.isInteger(c))) return UNBOUNDED;
    const [low, high] = hull(
      applied(kernel, a, c),
      applied(kernel, a, d),
      applied(kernel, b, c),
      applied(kernel, b, d),
    );
    if (a > 0 || b < 0) return widened(low, high, SLACK);
    return c < 0 ? UNBOUNDED : widened(Math.min(low, 0), high, SLACK);
  },
  /** (cx)ᵏ = cᵏ xᵏ, and the powers that have a shorter form. */
  simplify(algebra, x, y) {
    const exponent = algebra.asTerm(y);
    if (exponent.factors.length > 0 || !Number.isFinite(exponent.coefficient)) return algebra.call("pow", x, y);
    const k = exponent.coefficient;
    if (k === 0) return constant(1);
    if (k === 1) return x;
    if (k === 2) return algebra.times(x, x);
    if (k === -1 && algebra.has("/")) return algebra.inverse(x);
    const { coefficient, factors } = algebra.asTerm(x);
    const rest = algebra.asSum({ coefficient: Math.sign(coefficient), factors });
    if (!hasValue(rest)) return rest;
    const pulled = applied(kernel, Math.abs(coefficient), k);
    // A constant stays inside where it may be what keeps the value in range.
    if (!(pulled > 1e-20 && pulled < 1e20)) return algebra.call("pow", x, y);
    return scaled(k === 0.5 && algebra.has("sqrt") ? algebra.call("sqrt", rest) : algebra.call("pow", rest, y), pulled);
  },
  write: (writer, x, y) => writer.power(x, y),
  // Python's ** gives a complex number where this has no value.
  spellings: { python: "math.pow", numpy: "np.power" },
};
