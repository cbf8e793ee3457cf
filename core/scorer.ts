import { Forest, NO_NODE } from "./forest.ts";
import { NodeMemo } from "./node-memo.ts";
import type { Problem } from "./problem.ts";
import type { Program } from "./program.ts";
import { parseInto } from "./text-form.ts";

export type Scorer = (roots: Int32Array, parents: Int32Array) => Float64Array;

/** Stands in the memo for a program that is already in the batch. No stored fitness has this value. */
const QUEUED = Number.NEGATIVE_INFINITY;

/** Gives programs their fitness, asking the problem only about those that the forest has not scored before. */
export function createScorer(problem: Problem, forest: Forest, seed: number): Scorer {
  const evaluate = problem.evaluator(forest, seed);
  const known = new NodeMemo(forest);
  let unknownRoots = new Int32Array(0);
  let unknownParents = new Int32Array(0);

  return (roots, parents) => {
    if (unknownRoots.length < roots.length) {
      unknownRoots = new Int32Array(roots.length);
      unknownParents = new Int32Array(roots.length);
    }
    let count = 0;
    for (let index = 0; index < roots.length; index++) {
      if (!Number.isNaN(known.values[roots[index]])) continue;
      known.values[roots[index]] = QUEUED;
      unknownRoots[count] = roots[index];
      unknownParents[count++] = parents[index];
    }
    const fitness = new Float64Array(roots.length);
    if (count > 0) {
      const batch = {
        roots: unknownRoots.subarray(0, count),
        parents: unknownParents.subarray(0, count),
        fitness: fitness.subarray(0, count).fill(Number.NaN),
      };
      evaluate(batch);
    }
    const { values } = known;
    for (let index = 0; index < count; index++) {
      // Adding 0 turns -0 into 0, so that equal fitness is equal bits.
      values[unknownRoots[index]] = Number.isFinite(fitness[index]) ? fitness[index] + 0 : Number.POSITIVE_INFINITY;
    }
    for (let index = 0; index < roots.length; index++) fitness[index] = values[roots[index]];
    return fitness;
  };
}

/**
 * The fitness of one program, or `Infinity` if it is invalid.
 * @param seed Matters only to a problem that draws its cases from the run's seed.
 */
export function score(problem: Problem, program: Program | string, seed = 0): number {
  const forest = new Forest(problem.primitives);
  const scorer = createScorer(problem, forest, seed);
  return scorer(Int32Array.of(parseInto(forest, String(program))), Int32Array.of(NO_NODE))[0];
}
