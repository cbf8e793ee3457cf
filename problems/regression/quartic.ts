import { definePart } from "../../core/parts/part.ts";
import type { Problem } from "../../core/problem.ts";
import { ARITHMETIC, functionsNamed } from "./functions/index.ts";
import { RegressionPrimitives } from "./primitives.ts";
import type { Dataset } from "./run-tape.ts";
import { leastSquaresProblem } from "./squared-error.ts";

/** The cases of x⁴ + x³ + x² + x at some points. */
export function quarticDataset(points: Float64Array): Dataset {
  return { inputs: [points], target: points.map((x) => x * x * x * x + x * x * x + x * x + x) };
}

/** Folino et al.'s regression: x⁴ + x³ + x² + x at x = 0…999, from `+ - * /`, where x/0 = 0. */
export const quartic = definePart({
  role: "problem",
  name: "quartic",
  description: "A quartic polynomial at 1,000 whole numbers",
  create: (): Problem => {
    const primitives = new RegressionPrimitives({ functions: functionsNamed(ARITHMETIC), inputs: ["x"] });
    const dataset = quarticDataset(Float64Array.from({ length: 1000 }, (_, x) => x));
    return { ...leastSquaresProblem("quartic", primitives, () => dataset), population: 250 };
  },
});
