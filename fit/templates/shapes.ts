import type { Node } from "../../core/program/forest.ts";
import { tanh } from "../../problems/regression/functions/tanh.ts";
import { asin, atan } from "../../problems/regression/functions/trigonometric/inverse-trigonometric.ts";
import { mapped } from "../../problems/regression/kernel/columns.ts";
import { exponential, logarithm } from "../../problems/regression/kernel/exp-log.ts";
import type { Operator } from "../../problems/regression/kernel/kernel.ts";
import { cosine, sine } from "../../problems/regression/kernel/sine.ts";
import type { Syntax } from "../algebra/syntax.ts";

/** A function that a template may put around a sum. */
export interface Shape {
  readonly name: string;
  /** The functions that it is written with. */
  readonly needs: readonly string[];
  /** What it adds to a formula's size. */
  readonly nodes: number;
  /** Whether the power that it is raised to is fitted. If not, that is 1. */
  readonly hasPower: boolean;
  /** Fills in its value and its derivative in each row. */
  compute(x: Float64Array, value: Float64Array, slope: Float64Array): void;
  write(syntax: Syntax, x: Node): Node;
}

function call(name: string, hasPower: boolean, compute: Shape["compute"]): Shape {
  return { name, needs: [name], nodes: 1, hasPower, compute, write: (syntax, x) => syntax.apply(name, x) };
}

/** A function of a regression, whose slope follows from its argument or its value. */
function fromKernel(name: string, kernel: Operator, slopeAt: (x: number, value: number) => number): Shape {
  return call(name, false, (x, value, slope) => {
    mapped(kernel, x, value);
    for (let row = 0; row < x.length; row++) slope[row] = slopeAt(x[row], value[row]);
  });
}

/** eˣ + sign, as in the laws of Planck and of Fermi and Dirac. */
function shiftedExp(sign: "+" | "-"): Shape {
  const shift = sign === "+" ? 1 : -1;
  return {
    name: `exp${sign}1`,
    needs: ["exp", sign],
    nodes: 3,
    hasPower: true,
    compute(x, value, slope) {
      mapped(exponential, x, slope);
      for (let row = 0; row < x.length; row++) value[row] = slope[row] + shift;
    },
    write: (syntax, x) => syntax.apply(sign, syntax.apply("exp", x), syntax.forest.addConstant(1)),
  };
}

/** Twice the hyperbolic cosine or sine. */
function hyperbolic(sign: "+" | "-"): Shape {
  const other = sign === "+" ? 1 : -1;
  return {
    name: `exp${sign}1/exp`,
    needs: ["exp", "/", sign],
    nodes: 6,
    hasPower: true,
    compute(x, value, slope) {
      mapped(exponential, x, value);
      for (let row = 0; row < x.length; row++) {
        slope[row] = value[row] - other / value[row];
        value[row] += other / value[row];
      }
    },
    write(syntax, x) {
      const rising = syntax.apply("exp", x);
      return syntax.apply(sign, rising, syntax.apply("/", syntax.forest.addConstant(1), rising));
    },
  };
}

/** The sum itself, for its power's sake. */
export const BRACKET: Shape = {
  name: "bracket",
  needs: [],
  nodes: 2,
  hasPower: true,
  compute(x, value, slope) {
    value.set(x);
    slope.fill(1);
  },
  write: (_, x) => x,
};
export const EXP: Shape = call("exp", false, (x, value, slope) => slope.set(mapped(exponential, x, value)));
export const SIN: Shape = call("sin", true, (x, value, slope) => {
  mapped(sine, x, value);
  mapped(cosine, x, slope);
});
export const COS: Shape = call("cos", true, (x, value, slope) => {
  SIN.compute(x, slope, value);
  for (let row = 0; row < x.length; row++) slope[row] = -slope[row];
});
export const LOG: Shape = { ...fromKernel("log", logarithm, (x) => 1 / x), hasPower: true };
export const ASIN: Shape = fromKernel("asin", asin.kernel, (x) => 1 / Math.sqrt(1.000001 - x * x));
const TANH = fromKernel("tanh", tanh.kernel, (_, value) => 1 - value * value);
const ATAN = fromKernel("atan", atan.kernel, (x) => 1 / (1 + x * x));

export const SHAPES: readonly Shape[] = [
  BRACKET,
  EXP,
  SIN,
  COS,
  LOG,
  ASIN,
  TANH,
  ATAN,
  shiftedExp("-"),
  shiftedExp("+"),
  hyperbolic("+"),
  hyperbolic("-"),
];
