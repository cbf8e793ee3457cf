import type { Ending } from "../actors/events.ts";
import { OptionError } from "../core/input-error.ts";
import { parseOptions } from "../core/parts/options.ts";
import { rangeOf } from "../core/ranks.ts";
import { regressionOptions } from "../problems/regression/regression.ts";
import { quote } from "../problems/table/table.ts";
import type { Variable } from "../problems/table/training-data.ts";
import { type FinalFront, finalFrontOf, type PolishedFormula } from "./choice/final-front.ts";
import { type Candidate, type RowCounts, scorerOn } from "./choice/scores.ts";
import { formulaMaker, predictionsOf } from "./formula.ts";
import { type FitData, type FitOptions, seededFitOptions } from "./options.ts";
import { searched } from "./search/stages.ts";
import { countedRows, SEARCH_ROWS, scalesOf, Task } from "./task.ts";
import type { LossName } from "./tuning/loss.ts";

export type { FitData, FitOptions, LossName };

// As shares of the target's span.
/** Only the arithmetic's own rounding is left. */
const ROUNDING_RMSE = 1e-11;
/** This is left by the digits of a table, but an approximation can come as close. */
const SMALL_RMSE = 1e-6;
/** So it counts as exact only for a short formula, with this many times less error than all shorter ones. */
const LAW = { size: 25, leap: 300 };

export interface Fit extends Candidate {
  /** The formulas that fit the training rows better than all smaller ones, by ascending size. One is the choice. */
  readonly front: readonly Candidate[];
  readonly seed: number;
  readonly generations: number;
  /** `"solved"` for an exact fit, and `"aborted"` only by the caller. */
  readonly ending: Exclude<Ending, "stopped">;
  readonly rows: RowCounts;
  /** The loss that was used. */
  readonly loss: LossName;
  /** Rows of the data, counted from 0, that lie far from the choice. They are left out of its constants and scores. */
  readonly outliers: readonly number[];
  /** False when the choice is a constant: no formula is worth its length. */
  readonly beatsMean: boolean;
}

/** Finds short formulas for a table's target, and chooses the one that describes the table most briefly. */
export async function fit(data: FitData, given: FitOptions = {}): Promise<Fit> {
  const options = await seededFitOptions(given);
  const task = new Task(data, options);
  const test = options.test === undefined ? undefined : checkedTest(options.test, task);
  const { programs, generations, wasAborted } = await searched(task, options);
  const outcome = finalFrontOf(task, programs);
  const { loss, outliers } = outcome;

  const { training, validation } = task.splitWithout(outliers);
  const formulaOf = formulaMaker(data, task.ranges, task.functions);
  const onTraining = scorerOn(task.rows, training, loss);
  const onValidation = validation.length > 0 ? scorerOn(task.rows, validation, loss) : undefined;
  const onTest = test && scorerOn(test, countedRows(test.target, test.scales), loss);
  const scored = ({ program, size, constants }: PolishedFormula): Candidate => {
    const formula = formulaOf(program);
    const predictions = predictionsOf(formula, task.inputs);
    return {
      formula,
      size,
      training: onTraining(predictions),
      validation: onValidation?.(predictions),
      ...(onTest && { test: onTest(predictionsOf(formula, test.inputs)) }),
      constants,
    };
  };
  const front = outcome.front.map(scored);
  const choice = front[outcome.front.indexOf(outcome.choice)];
  return {
    ...choice,
    front,
    seed: options.seed,
    generations,
    ending: wasAborted ? "aborted" : isExact(task, outcome, choice, front) ? "solved" : "finished",
    rows: {
      training: training.length,
      validation: validation.length,
      searched: Math.min(training.length, SEARCH_ROWS),
    },
    loss,
    outliers: outliers.map((row) => task.places[row]),
    beatsMean: choice.formula.inputs.length > 0,
  };
}

function isExact(task: Task, { outliers }: FinalFront, choice: Candidate, front: readonly Candidate[]): boolean {
  const [low, high] = rangeOf(task.target.values);
  const errorOf = ({ training, validation = training }: Candidate): number =>
    Math.max(
      ...[training, validation].map(({ rmse, relativeError }) => Math.max(relativeError ?? 0, rmse / (high - low))),
    );
  const error = errorOf(choice);
  const spareRows = task.target.values.length - (choice.constants?.length ?? 0);
  if (outliers.length > 0 || spareRows < 2 || !(error < SMALL_RMSE)) return false;
  const shorter = front.filter(({ size }) => size < choice.size);
  return (
    error < ROUNDING_RMSE || (choice.size <= LAW.size && shorter.every((other) => errorOf(other) > LAW.leap * error))
  );
}

function checkedTest(data: FitData, task: Task): { inputs: Variable[]; target: Float64Array; scales?: Float64Array } {
  const { inputs, target } = parseOptions("fit: test", regressionOptions, {
    inputs: data?.inputs,
    target: data?.target,
  });
  const missing = task.inputs.find(({ name }) => !inputs.some((other) => other.name === name));
  if (missing) throw new OptionError("fit", "test", `has no column ${quote(missing.name)}`);
  return { inputs, target: target.values, scales: scalesOf(data) };
}
