import { z } from "zod";
import type { Ending } from "../actors/events.ts";
import { seedSchema } from "../actors/experiment/experiment.ts";
import { MAX_GENERATIONS } from "../actors/experiment/models.ts";
import { drawSeed } from "../actors/experiment/plan.ts";
import type { Run } from "../actors/run.ts";
import { InputError, OptionError } from "../core/input-error.ts";
import { callable, numberBetween, parseOptions, wholeNumber } from "../core/parts/options.ts";
import type { Measure } from "../metrics/measure.ts";
import { evolve, type RunOptions } from "../platform/evolve.ts";
import { COMMON_FUNCTIONS, type FunctionChoice, ownAmong } from "../problems/regression/functions/index.ts";
import type { Interval } from "../problems/regression/interval.ts";
import { type GivenColumn, regressionOptions } from "../problems/regression/regression.ts";
import { quote } from "../problems/table/table.ts";
import type { Variable } from "../problems/table/training-data.ts";
import { chosenFrom, type RowCounts } from "./choice/choice.ts";
import { type Candidate, scoredFront } from "./choice/scores.ts";
import { formulaMaker } from "./formula.ts";
import { formulaPrimitives, MAX_FORMULA_SIZE } from "./search/primitives.ts";
import { searchFor } from "./search/search.ts";
import { gathered, splitRows } from "./search/split.ts";
import { polished } from "./tuning/polish.ts";
import { sampleOf } from "./tuning/tuner.ts";

export const DEFAULT_GENERATIONS = 300;
const SEARCH_ROWS = 2000;
const POLISH_ROWS = 20_000;
/** As a share of the target's span. */
const EXACT_RMSE = 1e-6;
/** The squares of such numbers can still be added up. */
const TARGET_SPAN = { least: 1e-100, most: 1e100 };

/** Columns of finite numbers, as `trainingData` gives them. */
export interface FitData {
  readonly inputs: readonly GivenColumn[];
  readonly target: GivenColumn;
  /** How much each row counts, as 1/σ² would say. None is negative. @default all the same */
  readonly weights?: GivenColumn["values"];
}

/** What a miss costs. */
export type LossName = "squared" | "relative" | "absolute" | "logistic";

export interface FitOptions extends Pick<RunOptions, "threads" | "nats" | "signal"> {
  /** Fixes the held-out rows and the search. @default drawn at random, and given in the result */
  readonly seed?: number;
  /** @default 300, unless `seconds` is given */
  readonly generations?: number;
  /** Searches for this long. The result's `seed` and `generations` then repeat it exactly. */
  readonly seconds?: number;
  /** The most nodes in a formula, its weights and intercept included. @default 50 */
  readonly maxSize?: number;
  /** `+` and `*` are always there. @default + - * / square sqrt exp log sin cos */
  readonly functions?: readonly FunctionChoice[];
  /** `"auto"` is logistic for a target of 0 and 1, else squared or relative, without outliers. @default "auto" */
  readonly loss?: LossName | "auto";
  /** The share of the rows that the search never sees. @default 0.2 */
  readonly holdOut?: number;
  /** Other rows, with the same columns. They are scored, and decide nothing. */
  readonly test?: FitData;
  /** Formulas to start from, written as `fit` prints them. */
  readonly start?: readonly string[];
  /** Allows only formulas whose units agree. `true` reads them from names such as `v [m/s]`. @default false */
  readonly units?: boolean | Readonly<Record<string, string>>;
  /** A folder for the search's checkpoint. If it holds one, the search goes on from there. */
  readonly checkpoint?: string;
  /** Measured in each generation, for whoever watches the run. @default none */
  readonly measures?: readonly Measure[];
  /** Gets the search's run before its first event. Its fitness is 1 − R² on the rows searched. */
  onStart?(run: Run): void;
}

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

const fitOptions = z.strictObject({
  seed: seedSchema.default(drawSeed),
  generations: wholeNumber(0, MAX_GENERATIONS).optional(),
  seconds: numberBetween(0.001, 1_000_000).optional(),
  maxSize: wholeNumber(1, MAX_FORMULA_SIZE).default(50),
  onStart: callable<(run: Run) => void>("(run) => run.generations$.subscribe(console.log)").optional(),
  // These are checked where they are used.
  functions: z.custom<readonly FunctionChoice[]>().default(COMMON_FUNCTIONS),
  threads: z.custom<FitOptions["threads"]>().optional(),
  nats: z.custom<FitOptions["nats"]>().optional(),
  signal: z.custom<FitOptions["signal"]>().optional(),
  measures: z.custom<FitOptions["measures"]>().optional(),
});

/** With the defaults filled in, and the seed drawn. */
export function checkedFitOptions(given: FitOptions): z.output<typeof fitOptions> {
  const options = parseOptions("fit", fitOptions, given);
  if (options.seconds !== undefined && options.generations !== undefined)
    throw new OptionError("fit", "seconds", "cannot go with a number of generations: give one or the other");
  if (
    (options.nats !== undefined || Number(options.threads) > 1) &&
    Array.isArray(options.functions) &&
    ownAmong(options.functions).length > 0
  )
    throw new OptionError(
      "fit",
      "functions",
      "holds one of your own, which runs only in this process: leave out threads and nats",
    );
  return options;
}

/** Finds short formulas for a table's target, and chooses among them on rows that the search never saw. */
export async function fit(data: FitData, options: FitOptions = {}): Promise<Fit> {
  const { seed, generations, seconds, maxSize, functions, onStart, ...running } = checkedFitOptions(options);
  const table = parseOptions("fit", regressionOptions, { inputs: data?.inputs, target: data?.target, functions });
  const { inputs, target } = table;
  const span = checkedSpanOf(target);
  const ranges = inputs.map(({ values }) => rangeOf(values));
  const split = splitRows(target.values.length, seed);
  const { training } = split;

  const searched = training.subarray(0, SEARCH_ROWS);
  const sampled = ({ name, values }: Variable): Variable => ({ name, values: gathered(values, searched) });
  const run = evolve({
    ...searchFor({ ...table, inputs: inputs.map(sampled), target: sampled(target) }, ranges, maxSize),
    ...running,
    seed,
    generations: generations ?? (seconds === undefined ? DEFAULT_GENERATIONS : MAX_GENERATIONS),
  });
  const timeIsUp = abortAfter(run, seconds);
  try {
    onStart?.(run);
  } catch (error) {
    // The run has no generation yet, so its result rejects with this.
    run.abort(error);
  }
  const result = await run.result;

  const forPolish = (variable: Variable): Float64Array => gathered(variable.values, training.subarray(0, POLISH_ROWS));
  const programs = polished(
    (result.front ?? []).map(({ program }) => program),
    formulaPrimitives(
      table.functions,
      inputs.map(({ name }) => name),
    ),
    ranges,
    sampleOf({ inputs: inputs.map(forPolish), target: forPolish(target) }),
  );
  const front = scoredFront(programs, table, formulaMaker(data, ranges, table.functions), split);
  const rows = { training: training.length, validation: split.validation.length, searched: searched.length };
  const choice = chosenFrom(front, rows, span);
  // What is exact on the rows searched may be wrong on others.
  const isExact = result.solved && Math.max(choice.training.rmse, choice.validation?.rmse ?? 0) < EXACT_RMSE * span;
  const ending = result.ending === "aborted" && !timeIsUp() ? "aborted" : isExact ? "solved" : "finished";
  return {
    ...choice,
    front,
    seed,
    generations: result.generation,
    ending,
    rows,
    loss: "squared",
    outliers: [],
    beatsMean: choice.formula.inputs.length > 0,
  };
}

/** Ends the run at its first generation past the time. Gives a function that says whether it has. */
function abortAfter(run: Run, seconds = Number.POSITIVE_INFINITY): () => boolean {
  const deadline = performance.now() + 1000 * seconds;
  let isUp = false;
  run.generations$.subscribe(() => {
    isUp = performance.now() >= deadline;
    if (isUp) run.abort();
  });
  return () => isUp;
}

function rangeOf(values: Float64Array): Interval {
  let [low, high] = [values[0], values[0]];
  for (let row = 1; row < values.length; row++) {
    low = Math.min(low, values[row]);
    high = Math.max(high, values[row]);
  }
  return [low, high];
}

function checkedSpanOf({ name, values }: Variable): number {
  const [low, high] = rangeOf(values);
  if (low === high) throw new InputError(`the target ${quote(name)} never varies, so there is nothing to learn`);
  if (high - low >= TARGET_SPAN.least && high - low <= TARGET_SPAN.most) return high - low;
  const limits = `its span must be from ${TARGET_SPAN.least} to ${TARGET_SPAN.most}`;
  throw new InputError(`the target ${quote(name)} runs from ${low} to ${high}, but ${limits}: give it in another unit`);
}
