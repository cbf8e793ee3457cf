import { definePart } from "../../core/parts/part.ts";
import type { Problem } from "../../core/problem.ts";
import { ARITHMETIC, languageOf } from "./language.ts";
import type { Cases } from "./run-tape.ts";
import { leastSquaresProblem } from "./squared-error.ts";

/** The cases of x⁴ + x³ + x² + x at some points. */
export function quarticCases(points: Float64Array): Cases {
  return { inputs: [points], target: points.map((x) => x * x * x * x + x * x * x + x * x + x) };
}

/** Folino et al.'s regression: x⁴ + x³ + x² + x at x = 0…999, from `+ - * /`, where x/0 = 0. */
export const quartic = definePart({
  role: "problem",
  name: "quartic",
  description: "A quartic polynomial at 1,000 whole numbers",
  create: (): Problem => {
    const language = languageOf({ functions: ARITHMETIC, inputs: ["x"] });
    const cases = quarticCases(Float64Array.from({ length: 1000 }, (_, x) => x));
    return { ...leastSquaresProblem("quartic", language, () => cases), population: 250 };
  },
});
