import { oriented, type Problem } from "./problem.ts";
import { Forest } from "./program/forest.ts";
import { NodeMemo } from "./program/node-memo.ts";
import { addProgram, type Program } from "./program/program.ts";

/** Fitness as the engine has it: lower is better, and invalid is `Infinity`. */
export type Scorer = (roots: Int32Array) => Float64Array;

/** Stands in the memo for a program that is already in the batch. No stored fitness has this value. */
const QUEUED = Number.NEGATIVE_INFINITY;

/** Gives programs their fitness, asking the problem only about those that the forest has not scored before. */
export function createScorer(problem: Problem, forest: Forest, seed: number): Scorer {
  const evaluate = problem.evaluator(forest, seed);
  const known = new NodeMemo(forest);
  let unknown = new Int32Array(0);

  return (roots) => {
    if (unknown.length < roots.length) unknown = new Int32Array(roots.length);
    let count = 0;
    for (let index = 0; index < roots.length; index++) {
      if (!Number.isNaN(known.values[roots[index]])) continue;
      known.values[roots[index]] = QUEUED;
      unknown[count++] = roots[index];
    }
    const fitness = new Float64Array(roots.length).fill(Number.NaN);
    if (count > 0) evaluate({ roots: unknown.subarray(0, count), fitness: fitness.subarray(0, count) });
    const { values } = known;
    for (let index = 0; index < count; index++) {
      // Adding 0 turns -0 into 0, so that equal fitness is equal bits.
      values[unknown[index]] = Number.isFinite(fitness[index])
        ? oriented(problem, fitness[index]) + 0
        : Number.POSITIVE_INFINITY;
    }
    for (let index = 0; index < roots.length; index++) fitness[index] = values[roots[index]];
    return fitness;
  };
}

/**
 * The fitness of one program, which is infinite if it is invalid.
 * @param seed Matters only to a problem that draws its cases from the run's seed.
 */
export function score(problem: Problem, program: Program | string, seed = 0): number {
  const forest = new Forest(problem.primitives);
  const scorer = createScorer(problem, forest, seed);
  return oriented(problem, scorer(Int32Array.of(addProgram(forest, program)))[0]);
}
