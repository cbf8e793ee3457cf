import { frontOf } from "../../core/population/front.ts";
import type { Program } from "../../core/program/program.ts";
import type { TrainingData } from "../../problems/table/training-data.ts";
import type { Formula } from "../formula.ts";
import type { Split } from "../search/split.ts";

export interface Score {
  /** NaN if the target is the same in all the rows. */
  readonly r2: number;
  readonly rmse: number;
  /** Under the relative loss: the root mean square of the misses, each as a share of its target. */
  readonly relativeError?: number;
  /** Under the logistic loss: the share of rows on the right side of one half. */
  readonly accuracy?: number;
}

/** A number in a formula. */
export interface Constant {
  readonly value: number;
  /** Infinite if the rows cannot tell it apart from the formula's other numbers. */
  readonly standardError: number;
}

export interface Candidate {
  readonly formula: Formula;
  readonly size: number;
  readonly training: Score;
  /** Missing for a table too small to hold rows out. */
  readonly validation?: Score;
  /** On the rows of the option `test`. */
  readonly test?: Score;
  /** In the order in which the formula is written. */
  readonly constants?: readonly Constant[];
}

/** Scores each program's own predictions on the whole table, and keeps those that beat all smaller ones. */
export function scoredFront(
  programs: readonly Program[],
  { inputs, target }: Pick<TrainingData, "inputs" | "target">,
  formulaOf: (program: Program) => Formula,
  split: Split,
): Candidate[] {
  const columns = new Map(inputs.map(({ name, values }) => [name, values]));
  const onTraining = scorerOn(target.values, split.training);
  const onValidation = split.validation.length > 0 ? scorerOn(target.values, split.validation) : undefined;
  const points = programs.map((program) => {
    const formula = formulaOf(program);
    const { size } = formula;
    const read = formula.inputs.map(({ name }) => columns.get(name) as Float64Array);
    const predictions = formula.predictColumns(read, target.values.length);
    const candidate = { formula, size, training: onTraining(predictions), validation: onValidation?.(predictions) };
    // A gain that does not show in three digits earns no place on the front.
    return { candidate, size, fitness: Number(candidate.training.rmse.toPrecision(3)) };
  });
  return frontOf(points).map(({ candidate }) => candidate);
}

/** Gives the means to score predictions for all of a table on some of its rows. */
function scorerOn(target: Float64Array, rows: Uint32Array): (predictions: Float64Array) => Score {
  const ordered = rows.toSorted();
  const total = (summand: (row: number) => number): number => ordered.reduce((sum, row) => sum + summand(row), 0);
  const mean = total((row) => target[row]) / rows.length;
  const variation = total((row) => (target[row] - mean) * (target[row] - mean));
  const varies = ordered.some((row) => target[row] !== target[ordered[0]]);
  return (predictions) => {
    let error = 0;
    for (let index = 0; index < ordered.length; index++) {
      const miss = target[ordered[index]] - predictions[ordered[index]];
      error += miss * miss;
    }
    return { r2: varies ? 1 - error / variation : Number.NaN, rmse: Math.sqrt(error / rows.length) };
  };
}
