import type { CaseEvaluator, Evaluator, Problem } from "../../core/problem.ts";
import type { Forest } from "../../core/program/forest.ts";
import type { Language } from "./language.ts";
import { regressionPortrait } from "./portrait.ts";
import { type Budget, type Cases, outputsOf, sumSquaredErrors } from "./run-tape.ts";

/** Scores programs by their summed squared error. */
export function squaredError(forest: Forest, language: Language, cases: Cases, budget?: Budget): Evaluator {
  return (batch) => sumSquaredErrors(forest, language, batch, cases, budget);
}

/** A case is a row, and its error the absolute one. */
function rowByRow(forest: Forest, language: Language, cases: Cases): CaseEvaluator {
  const { inputs, target, tolerance = 0 } = cases;
  const outputs = (roots: Int32Array): Float64Array[] => outputsOf(forest, language, roots, inputs);
  const intoErrors = (values: Float64Array): Float64Array => {
    for (let row = 0; row < values.length; row++) {
      const error = Math.abs(values[row] - target[row]);
      values[row] = error < tolerance ? 0 : error;
    }
    return values;
  };
  return { outputs, errors: (roots) => outputs(roots).map(intoErrors) };
}

export function leastSquaresProblem(name: string, language: Language, casesFor: (seed: number) => Cases): Problem {
  return {
    name,
    primitives: language.primitives,
    evaluator: (forest, seed) => squaredError(forest, language, casesFor(seed)),
    cases: (forest, seed) => rowByRow(forest, language, casesFor(seed)),
    portray: (program, seed) => regressionPortrait(program, name, language, casesFor(seed)),
  };
}
