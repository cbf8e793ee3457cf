import { type Awaitable, andThen } from "../awaitable.ts";
import type { Population } from "../population/population.ts";
import { type CaseChoice, oriented, type Problem } from "../problem.ts";
import { Forest } from "../program/forest.ts";
import { NodeMemo } from "../program/node-memo.ts";
import { addProgram, type Program } from "../program/program.ts";
import { engineFitness, evaluationsOf } from "./evaluation.ts";

/** Programs with their fitness as the engine has it: lower is better, and invalid is `Infinity`. */
export type Scorer = (roots: Int32Array) => Awaitable<Population>;

/** Stands in the memo for a program that is already in the batch. No stored fitness has this value. */
const QUEUED = Number.NEGATIVE_INFINITY;

/** Gives programs their fitness, asking the problem only about those that the forest has not scored before. */
export function createScorer(problem: Problem, forest: Forest, seed: number): Scorer {
  const evaluate = problem.evaluator(forest, seed);
  const known = new NodeMemo(forest);

  return (roots) => {
    const unknown = new Int32Array(roots.length);
    let count = 0;
    for (let index = 0; index < roots.length; index++) {
      if (!Number.isNaN(known.values[roots[index]])) continue;
      known.values[roots[index]] = QUEUED;
      unknown[count++] = roots[index];
    }
    const fitness = new Float64Array(roots.length).fill(Number.NaN);
    const batch = { roots: unknown.subarray(0, count), fitness: fitness.subarray(0, count) };
    return andThen(count > 0 ? evaluate(batch) : undefined, () => {
      const { values } = known;
      for (let index = 0; index < count; index++) {
        values[unknown[index]] = engineFitness(problem, fitness[index]);
      }
      for (let index = 0; index < roots.length; index++) fitness[index] = values[roots[index]];
      return { forest, roots, fitness };
    });
  };
}

/**
 * The fitness of one program, which is infinite if it is invalid. It is a promise if the problem's fitness is awaited.
 * @param seed Matters only to a problem that draws its cases from the run's seed.
 * @param choice For a problem whose cases vary or that has held-out ones. By default it is scored on all its cases.
 */
export function score(problem: Problem, program: Program | string, seed = 0, choice?: CaseChoice): number {
  const forest = new Forest(problem.primitives);
  const roots = Int32Array.of(addProgram(forest, program));
  const evaluations = evaluationsOf(problem, problem.evaluator(forest, seed, { fresh: true }), { roots, choice });
  return andThen(evaluations, ([{ fitness }]) => oriented(problem, fitness)) as number;
}
