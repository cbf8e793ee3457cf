import { rising, widened } from "../../interval.ts";
import { angle, angleSubroutine } from "../../kernel/angle.ts";
import { applied, defineRareOperator, type Operator } from "../../kernel/kernel.ts";
import { inPasses } from "../../kernel/loops.ts";
import { abs, add, both, multiply, op, sqrt, subtract, type Wat, withSignOf } from "../../kernel/wat.ts";
import type { RegressionFunction } from "../../regression-function.ts";
import { divideOrZero } from "../arithmetic/divide.ts";

const operatorOf = (formula: (x: Wat) => Wat): Operator => defineRareOperator(() => inPasses(formula), angleSubroutine);
const clamped = (x: Wat): Wat => op("f64x2.min")(op("f64x2.max")(x, both(-1)), both(1));

/** √(1 − x²), in a form that keeps its digits near ±1. */
const otherLeg = (x: Wat): Wat => sqrt(multiply(subtract(both(1), x), add(both(1), x)));
const arcsine = (x: Wat): Wat => withSignOf(angle(abs(x), otherLeg(x)), x);
const arccosine = (x: Wat): Wat => multiply(both(2), angle(sqrt(subtract(both(1), x)), sqrt(add(both(1), x))));

const otherLegOf = operatorOf(otherLeg);
const onePlusSquareOf = operatorOf((x) => add(both(1), multiply(x, x)));

export const asin: RegressionFunction<"asin"> = {
  name: "asin",
  arity: 1,
  javascript: "(x) => Math.asin(Math.min(Math.max(x, -1), 1))",
  kernel: operatorOf(arcsine),
  protectedKernel: operatorOf((x) => arcsine(clamped(x))),
  // A row at ±1 has an infinite slope, and is left out.
  derivatives: [({ slope, x, apply }) => [1, apply(divideOrZero, slope, apply(otherLegOf, x))]],
  bounds: (x) => rising(asin.kernel, x),
  spellings: { latex: "\\arcsin", numpy: "np.arcsin" },
  insertion: { weight: 1, argument: "any" },
};

export const acos: RegressionFunction<"acos"> = {
  name: "acos",
  arity: 1,
  javascript: "(x) => Math.acos(Math.min(Math.max(x, -1), 1))",
  kernel: operatorOf(arccosine),
  protectedKernel: operatorOf((x) => arccosine(clamped(x))),
  derivatives: [({ slope, x, apply }) => [-1, apply(divideOrZero, slope, apply(otherLegOf, x))]],
  bounds: ([from, to]) => widened(applied(acos.kernel, to), applied(acos.kernel, from)),
  spellings: { latex: "\\arccos", numpy: "np.arccos" },
  insertion: { weight: 1, argument: "any" },
};

export const atan: RegressionFunction<"atan"> = {
  name: "atan",
  arity: 1,
  kernel: operatorOf((x) => withSignOf(angle(abs(x), both(1)), x)),
  derivatives: [({ slope, x, apply }) => [1, apply(divideOrZero, slope, apply(onePlusSquareOf, x))]],
  bounds: (x) => rising(atan.kernel, x),
  spellings: { latex: "\\arctan", numpy: "np.arctan" },
  insertion: { weight: 1, argument: "scaled" },
};
