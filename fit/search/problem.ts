import { z } from "zod";
import { wholeNumber } from "../../core/parts/options.ts";
import { definePart } from "../../core/parts/part.ts";
import type { Problem } from "../../core/problem.ts";
import type { Forest } from "../../core/program/forest.ts";
import type { Interval } from "../../problems/regression/interval.ts";
import { regressionOptions } from "../../problems/regression/regression.ts";
import { leastSquaresProblem } from "../../problems/regression/squared-error.ts";
import { Bounds } from "../algebra/bounds.ts";
import { type Effort, EXACT, sampleOf, Tuner } from "../tuning/tuner.ts";
import { formulaPrimitives, MAX_FORMULA_SIZE } from "./primitives.ts";

const EFFORT: Effort = { passes: 3, leastGain: 0.01 };
/** These children get less room than the limit, so that the small end of the front gains from large formulas. */
const SQUEEZED_SHARE = 0.1;
/** Those of a weight and an intercept. */
const SCALING_NODES = 4;

/** One interval for each input, within which a formula must have a value everywhere. */
export const rangesSchema = z.array(z.tuple([z.number(), z.number()]).readonly()).readonly();

/** The problem and its operators share one memory of bounds. */
export function boundsIn(forest: Forest, ranges: readonly Interval[]): Bounds {
  return forest.cached(`bounds ${ranges}`, () => new Bounds(forest, ranges));
}

/**
 * The problem that `fit` evolves. Fitness is 1 − R², and invalid for a formula that is too large or not safe within
 * the ranges. Each new formula is simplified and tuned.
 */
export const formulaSearch = definePart({
  role: "problem",
  name: "formulaSearch",
  description: "A short formula for one column of a table",
  schema: z
    .strictObject({ table: regressionOptions, ranges: rangesSchema, maxSize: wholeNumber(1, MAX_FORMULA_SIZE) })
    .refine(({ table, ranges }) => ranges.length === table.inputs.length, {
      path: ["ranges"],
      error: "must hold one range for each input",
    }),
  create: ({ table: { inputs, target, functions }, ranges, maxSize }): Problem => {
    const primitives = formulaPrimitives(
      functions,
      inputs.map(({ name }) => name),
    );
    const sample = sampleOf({ inputs: inputs.map(({ values }) => values), target: target.values });
    const leastSquares = leastSquaresProblem(target.name, primitives, () => sample);
    return {
      ...leastSquares,
      evaluator(forest, seed) {
        const bounds = boundsIn(forest, ranges);
        const sumSquaredErrors = leastSquares.evaluator(forest, seed);
        return ({ roots, fitness }) => {
          sumSquaredErrors({ roots, fitness });
          roots.forEach((root, index) => {
            const unexplained = fitness[index] / (sample.variation || 1);
            if (forest.size(root) > maxSize || !bounds.isSafe(root)) fitness[index] = Number.NaN;
            else fitness[index] = unexplained < EXACT ? 0 : unexplained;
          });
        };
      },
      refiner(forest) {
        const tuner = new Tuner(forest, primitives, boundsIn(forest, ranges), sample);
        return (random, root) => {
          const room = random.chance(SQUEEZED_SHARE) ? 1 + random.int(forest.size(root) + SCALING_NODES) : maxSize;
          return tuner.tuned(root, Math.min(room, maxSize), EFFORT);
        };
      },
    };
  },
});
