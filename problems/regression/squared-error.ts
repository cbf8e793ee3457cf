import type { CaseEvaluator, Evaluator, Problem } from "../../core/problem.ts";
import type { Forest } from "../../core/program/forest.ts";
import { regressionPortrait } from "./portrait.ts";
import type { RegressionPrimitives } from "./primitives.ts";
import { type Budget, type Dataset, outputsOf, sumSquaredErrors } from "./run-tape.ts";

/** Scores programs by their summed squared error. */
export function squaredError(
  forest: Forest,
  primitives: RegressionPrimitives,
  dataset: Dataset,
  budget?: Budget,
): Evaluator {
  return (batch) => sumSquaredErrors(forest, primitives, batch, dataset, budget);
}

/** A case is a row, and its error the absolute one. */
function rowByRow(forest: Forest, primitives: RegressionPrimitives, dataset: Dataset): CaseEvaluator {
  const { inputs, target, tolerance = 0 } = dataset;
  const outputs = (roots: Int32Array): Float64Array[] => outputsOf(forest, primitives, roots, inputs);
  const intoErrors = (values: Float64Array): Float64Array => {
    for (let row = 0; row < values.length; row++) {
      const error = Math.abs(values[row] - target[row]);
      values[row] = error < tolerance ? 0 : error;
    }
    return values;
  };
  return { outputs, errors: (roots) => outputs(roots).map(intoErrors) };
}

export function leastSquaresProblem(
  name: string,
  primitives: RegressionPrimitives,
  datasetFor: (seed: number) => Dataset,
): Problem {
  return {
    name,
    primitives,
    floor: 0,
    evaluator: (forest, seed) => squaredError(forest, primitives, datasetFor(seed)),
    cases: (forest, seed) => rowByRow(forest, primitives, datasetFor(seed)),
    portray: (program, seed) => regressionPortrait(program, name, primitives, datasetFor(seed)),
  };
}
