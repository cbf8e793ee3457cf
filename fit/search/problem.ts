import { z } from "zod";
import { oneOf, wholeNumber } from "../../core/parts/options.ts";
import { definePart } from "../../core/parts/part.ts";
import type { Problem } from "../../core/problem.ts";
import { regressionOptions } from "../../problems/regression/regression.ts";
import { leastSquaresProblem } from "../../problems/regression/squared-error.ts";
import { baselineOf, LOSS_NAMES, LOSSES, lossesOf, tunedUnder } from "../tuning/loss.ts";
import { EXACT, sampleOf } from "../tuning/sample.ts";
import { MAX_FORMULA_SIZE } from "./primitives.ts";
import { constrainedPrimitives, spaceOf } from "./space.ts";

const EFFORT = { passes: 3, leastGain: 0.01, rounds: 3 };
/** These children get less room than the limit, so that the small end of the front gains from large formulas. */
const SQUEEZED_SHARE = 0.1;
/** Those of a weight and an intercept. */
const SCALING_NODES = 4;
/** The rows by which poles are judged during the search. The result is checked on more. */
const PROBED_ROWS = 256;

const dimension = z.array(z.number()).readonly();
const schema = z
  .strictObject({
    table: regressionOptions,
    scales: z.custom<Float64Array>((scales) => scales instanceof Float64Array).optional(),
    loss: oneOf(LOSS_NAMES),
    ranges: z.array(z.tuple([z.number(), z.number()]).readonly()).readonly(),
    levels: z.array(z.number()).readonly(),
    dimensions: z.strictObject({ inputs: z.array(dimension).readonly(), target: dimension }).optional(),
    maxSize: wholeNumber(1, MAX_FORMULA_SIZE),
  })
  .refine(({ table, ranges }) => ranges.length === table.inputs.length, {
    path: ["ranges"],
    error: "must hold one range for each input",
  });

export type SearchedTable = z.input<typeof schema>;

/**
 * The problem that `fit` evolves. Fitness is the loss as a share of a constant's, which for squares is 1 − R². It is
 * invalid for a formula that is too large or breaks a constraint. Each new formula is simplified and tuned.
 */
export const formulaSearch = definePart({
  role: "problem",
  name: "formulaSearch",
  description: "A short formula for one column of a table",
  schema,
  create: ({
    table: { inputs, target, functions },
    scales,
    loss: name,
    ranges,
    levels,
    dimensions,
    maxSize,
  }): Problem => {
    const sample = sampleOf({ inputs: inputs.map(({ values }) => values), target: target.values, scales });
    const rows = sample.inputs.map((column) => column.subarray(0, PROBED_ROWS));
    const names = inputs.map((input) => input.name);
    const primitives = constrainedPrimitives(functions, names, { domain: { ranges, levels, rows }, dimensions });
    const loss = LOSSES[name];
    const baseline = baselineOf(loss, sample) || 1;
    const exact = name === "absolute" ? Math.sqrt(EXACT) : EXACT;
    return {
      ...leastSquaresProblem(target.name, primitives, () => sample),
      evaluator(forest) {
        const space = spaceOf(forest);
        return ({ roots, fitness }) => {
          lossesOf(space, loss, sample, Array.from(roots)).forEach((total, index) => {
            const isValid = forest.size(roots[index]) <= maxSize && space.allows(roots[index]);
            fitness[index] = !isValid ? Number.NaN : total < exact * baseline ? 0 : total / baseline;
          });
        };
      },
      refiner(forest) {
        const space = spaceOf(forest);
        return (random, root) => {
          const room = random.chance(SQUEEZED_SHARE) ? 1 + random.int(forest.size(root) + SCALING_NODES) : maxSize;
          const start = space.units?.repaired(root) ?? root;
          return tunedUnder(space, loss, sample, start, { ...EFFORT, maxSize: Math.min(room, maxSize) })[0];
        };
      },
    };
  },
});
