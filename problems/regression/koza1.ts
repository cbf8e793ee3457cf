import { definePart } from "../../core/parts/part.ts";
import type { Problem } from "../../core/problem.ts";
import { Random } from "../../core/random.ts";
import { divide, divideOrOne } from "./functions/arithmetic/divide.ts";
import { ARITHMETIC, functionsNamed } from "./functions/index.ts";
import { RegressionPrimitives } from "./primitives.ts";
import { quarticDataset } from "./quartic.ts";
import { leastSquaresProblem } from "./squared-error.ts";

const POINTS = 20;
/** Forgives the rounding of a right answer that is written another way. */
const TOLERANCE = 1.11e-15;

/** Koza's regression: x⁴ + x³ + x² + x at 20 points that the run's seed draws from [−1, 1], where x/0 = 1. */
export const koza1 = definePart({
  role: "problem",
  name: "koza1",
  description: "A quartic polynomial at 20 points from −1 to 1",
  create: (): Problem => {
    const functions = functionsNamed([...ARITHMETIC, "sin", "cos", "exp", "log"]).map((record) =>
      record === divide
        ? { ...divide, protectedKernel: divideOrOne, javascript: "(x, y) => (y === 0 ? 1 : x / y)" }
        : record,
    );
    const primitives = new RegressionPrimitives({ functions, inputs: ["x"] });
    return leastSquaresProblem("koza1", primitives, (seed) => {
      const random = new Random({ seed, purpose: "koza1 points" });
      const points = Float64Array.from({ length: POINTS }, () => 2 * random.float() - 1);
      return { ...quarticDataset(points), tolerance: TOLERANCE };
    });
  },
});
