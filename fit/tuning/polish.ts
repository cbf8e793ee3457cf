import { Forest, type Node } from "../../core/program/forest.ts";
import { Program } from "../../core/program/program.ts";
import type { Interval } from "../../problems/regression/interval.ts";
import type { RegressionPrimitives } from "../../problems/regression/primitives.ts";
import { squaredError } from "../../problems/regression/squared-error.ts";
import { Algebra } from "../algebra/algebra.ts";
import { Bounds } from "../algebra/bounds.ts";
import { type Effort, EXACT, type Sample, Tuner } from "./tuner.ts";

const THOROUGH: Effort = { passes: 20, leastGain: 1e-5 };
/** Rounding one constant may add this many rows' worth of error: it then moves by less than its own uncertainty. */
const ROUNDING_ALLOWANCE = 0.2;
const MOST_DIGITS = 16;

/** Readies the search's formulas for people: tunes them to the end, and leaves only the digits that matter. */
export function polished(
  programs: readonly Program[],
  primitives: RegressionPrimitives,
  ranges: readonly Interval[],
  sample: Sample,
): Program[] {
  const forest = new Forest(primitives);
  const algebra = Algebra.of(forest);
  const { syntax } = algebra;
  const bounds = new Bounds(forest, ranges);
  const tuner = new Tuner(forest, primitives, bounds, sample);
  const evaluate = squaredError(forest, primitives, sample);

  function errorOf(root: Node): number {
    const batch = { roots: Int32Array.of(root), fitness: Float64Array.of(Number.POSITIVE_INFINITY) };
    if (bounds.isSafe(root)) evaluate(batch);
    return batch.fitness[0];
  }

  const allowing = (error: number): number =>
    Math.max(error * (1 + ROUNDING_ALLOWANCE / sample.target.length), (EXACT / 100) * sample.variation);
  const unlessWorse = (root: Node, other: Node): Node =>
    forest.size(other) <= forest.size(root) && errorOf(other) <= allowing(errorOf(root)) ? other : root;

  function rounded(start: Node): Node {
    let root = start;
    for (const [place, value] of syntax.constantsIn(start).entries()) {
      const values = syntax.constantsIn(root);
      const allowed = allowing(errorOf(root));
      for (const candidate of roundingsOf(value)) {
        const [shorter] = syntax.withConstants([root], values.with(place, candidate));
        if (!(errorOf(shorter) <= allowed)) continue;
        root = shorter;
        break;
      }
    }
    // A 0 or a 1 may now fall away, and what then merges may have grown digits again.
    const simpler = unlessWorse(root, algebra.simplified(root));
    return forest.size(simpler) < forest.size(root) ? rounded(simpler) : root;
  }

  const roots = programs.map((program) => {
    const root = program.addTo(forest);
    return rounded(unlessWorse(root, tuner.tuned(root, program.size, THOROUGH)));
  });
  return Program.detach(forest, roots);
}

/** From the plainest to the most precise. */
function roundingsOf(value: number): number[] {
  const byDigits = Array.from({ length: MOST_DIGITS }, (_, index) => Number(value.toPrecision(index + 1)));
  return [...new Set([0, Math.sign(value), ...byDigits])].filter(Number.isFinite);
}
