import { z } from "zod";
import { InputError, messageOf } from "../../../core/input-error.ts";
import { callable, parseOptions } from "../../../core/parts/options.ts";
import type { Interval } from "../interval.ts";
import { applied, defineCallback } from "../kernel/kernel.ts";
import type { RegressionFunction } from "../regression-function.ts";
import { FUNCTION_NAMES } from "./index.ts";

type Spelling = (x: string, y: string) => string;

export interface RegressionFunctionDefinition {
  /** What formulas call it. */
  readonly name: string;
  /** Of one or two numbers, and of nothing else. It gives NaN where it has no value. */
  readonly apply: (x: number, y: number) => number;
  /** How `exportFormula` writes a call in each language, from the arguments as they are written there. */
  readonly code?: Readonly<Partial<Record<"js" | "python" | "numpy" | "sympy" | "spreadsheet" | "latex", Spelling>>>;
}

const spelling = callable<Spelling>('(x) => "math.erf(" + x + ")"').optional();
const definitionSchema = z.strictObject({
  name: z
    .string({ error: "must be a text" })
    .regex(/^[a-z]\w*$/i, { error: "must be a letter, then letters, digits or underscores" })
    .refine((name) => !FUNCTION_NAMES.some((taken) => taken === name), { error: "is that of a built-in function" }),
  apply: callable<(x: number, y: number) => number>("(x) => 1 / (1 + x * x)").refine(
    ({ length }) => length === 1 || length === 2,
    {
      error: "must have one or two parameters",
    },
  ),
  code: z
    .strictObject({
      js: spelling,
      python: spelling,
      numpy: spelling,
      sympy: spelling,
      spreadsheet: spelling,
      latex: spelling,
    })
    .default({}),
});

/** About the cube root of the rounding error, which is the best step for a central difference. */
const STEP = 6e-6;
/** The steps across each argument's interval at which the function is tried, by arity. */
const SAMPLES = { 1: 64, 2: 8 };

/** A function of your own for the `functions` of `fit` and `regression`. */
export function defineRegressionFunction(definition: RegressionFunctionDefinition): RegressionFunction {
  const { name, apply, code } = parseOptions("defineRegressionFunction", definitionSchema, definition);
  const arity = apply.length as 1 | 2;

  function compute(x: number, y: number): number {
    if (!Number.isFinite(x) || !Number.isFinite(y)) return Number.NaN;
    try {
      const value: unknown = apply(x, y);
      if (typeof value !== "number") throw new Error(`it must give a number, not ${String(value)}`);
      return value;
    } catch (cause) {
      throw new InputError(`your function ${name}(${[x, y].slice(0, arity).join(", ")}) failed: ${messageOf(cause)}`, {
        cause,
      });
    }
  }

  const slopeAt = (at: number, near: (moved: number) => number): number => {
    const step = STEP * Math.max(Math.abs(at), STEP);
    const slope = (near(at + step) - near(at - step)) / (2 * step);
    return Number.isFinite(slope) ? slope : 0;
  };
  const kernel = defineCallback(compute);
  const slopes = [
    defineCallback((x, y) => slopeAt(x, (moved) => compute(moved, y))),
    defineCallback((x, y) => slopeAt(y, (moved) => compute(x, moved))),
  ];
  const pointsIn = ([low, high]: Interval): number[] => [
    ...Array.from({ length: SAMPLES[arity] }, (_, step) => low + ((high - low) * step) / SAMPLES[arity]),
    high,
    // Where poles and crests most often are.
    ...(low < 0 && high > 0 ? [0] : []),
  ];
  const enclosed = (language: string, text: string): string => (language === "latex" ? text : `(${text})`);
  return Object.freeze<RegressionFunction>({
    name,
    arity,
    kernel,
    derivatives: slopes
      .slice(0, arity)
      .map((operator) => (call) => [1, call.times(call.slope, call.apply(operator, call.x, call.y))]),
    bounds(x, y) {
      const values = pointsIn(x).flatMap((a) => (arity === 1 ? [a] : pointsIn(y)).map((b) => compute(a, b)));
      return [Math.min(...values), Math.max(...values)];
    },
    spellings: Object.fromEntries(
      Object.entries(code).map(([language, spell]) => [
        language,
        (x: string, y = x) => enclosed(language, spell(enclosed(language, x), enclosed(language, y))),
      ]),
    ),
    insertion: arity === 1 ? { weight: 2, argument: "scaled" } : undefined,
  });
}

/** A few of its values, by which a saved model tells it from another function of the same name. */
export function fingerprintOf({ kernel }: RegressionFunction): string[] {
  return [-2.3, -0.4, 0.3, 0.9, 1.7, 6.1].map((x) => applied(kernel, x, 1 + x / 3).toPrecision(9));
}
