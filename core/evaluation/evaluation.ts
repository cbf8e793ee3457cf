import { type Awaitable, andThen } from "../awaitable.ts";
import type { Population } from "../population/population.ts";
import { type Batch, type Details, type Evaluator, oriented, type Problem } from "../problem.ts";
import type { Forest } from "../program/forest.ts";

/** All that is known of one program. Its fitness is the engine's: lower is better, and invalid is `Infinity`. */
export interface Evaluation extends Details {
  readonly fitness: number;
}

/** Adding 0 turns -0 into 0, so that equal fitness is equal bits. */
export function engineFitness(problem: Problem, fitness: number): number {
  return Number.isFinite(fitness) ? oriented(problem, fitness) + 0 : Number.POSITIVE_INFINITY;
}

export function withoutNaN(row: Float64Array): Float64Array {
  for (let index = 0; index < row.length; index++) if (Number.isNaN(row[index])) row[index] = Number.POSITIVE_INFINITY;
  return row;
}

/** One record for each program of a batch. */
export function evaluationsOf(
  problem: Problem,
  evaluate: Evaluator,
  batch: Omit<Batch, "fitness" | "details">,
): Awaitable<Evaluation[]> {
  const fitness = new Float64Array(batch.roots.length).fill(Number.NaN);
  const details: Details[] = [];
  return andThen(evaluate({ ...batch, fitness, details }), () => {
    const evaluations: Evaluation[] = [];
    for (let place = 0; place < fitness.length; place++) {
      const { errors, outputs, columns, timedOut } = details[place] ?? NO_DETAILS;
      evaluations.push({
        fitness: engineFitness(problem, fitness[place]),
        errors: errors && withoutNaN(errors),
        outputs,
        columns,
        timedOut,
      });
    }
    return evaluations;
  });
}

const NO_DETAILS: Details = {};

export function populationOf(
  problem: Problem,
  forest: Forest,
  roots: Int32Array,
  evaluations: readonly Evaluation[],
): Population {
  const fitness = new Float64Array(roots.length);
  for (let place = 0; place < roots.length; place++) fitness[place] = evaluations[place].fitness;
  const columns = problem.columns?.map((heading) => {
    const { name, width } = heading;
    const values = new Float64Array(width * roots.length).fill(Number.NaN);
    for (const [place, { columns }] of evaluations.entries()) values.set(columns?.[name] ?? [], place * width);
    return { ...heading, values };
  });
  return { forest, roots, fitness, columns };
}
