import type { Subtrees } from "../../core/evaluation/subtrees.ts";
import type { CaseEvaluator, Evaluator, Problem } from "../../core/problem.ts";
import { Forest } from "../../core/program/forest.ts";
import { regressionPortrait } from "./portrait.ts";
import { RegressionPrimitives } from "./primitives.ts";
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
  const { inputs, target, tolerance } = dataset;
  const outputs = (roots: Int32Array): Float64Array[] => outputsOf(forest, primitives, roots, inputs);
  const errors = (roots: Int32Array): Float64Array[] => outputs(roots).map((row) => intoErrors(row, target, tolerance));
  return { outputs, errors, subtrees: kernelSubtrees(primitives, dataset) };
}

function intoErrors(values: Float64Array, target: Float64Array, tolerance = 0): Float64Array {
  for (let row = 0; row < values.length; row++) {
    const error = Math.abs(values[row] - target[row]);
    values[row] = error < tolerance ? 0 : error;
  }
  return values;
}

/** A function is applied as a program of its own, whose inputs are its arguments. */
function kernelSubtrees(
  { records, firstInput }: RegressionPrimitives,
  { inputs, target, tolerance }: Dataset,
): Subtrees {
  return {
    caseCount: target.length,
    on(places) {
      const sampled = (column: Float64Array): Float64Array => Float64Array.from(places, (row) => column[row]);
      const primitives = new RegressionPrimitives({ functions: records, inputs: ["x", "y"] });
      const forest = new Forest(primitives);
      const operands = [forest.add(firstInput), forest.add(firstInput + 1)];
      const calls = records.map((_, symbol) => Int32Array.of(forest.add(symbol, operands)));
      const wanted = sampled(target);
      return {
        apply: (symbol, args) =>
          symbol < firstInput
            ? outputsOf(forest, primitives, calls[symbol], args as Float64Array[])[0]
            : sampled(inputs[symbol - firstInput]),
        errors: (outputs) => intoErrors((outputs as Float64Array).slice(), wanted, tolerance),
      };
    },
  };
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
