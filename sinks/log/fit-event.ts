import type { Point, Portrait } from "../../core/portrait.ts";
import { rangeOf } from "../../core/ranks.ts";
import type { Candidate } from "../../fit/choice/scores.ts";
import type { Fit, FitData } from "../../fit/fit.ts";
import { predictionsOf } from "../../fit/formula.ts";
import type { Logged } from "./log-event.ts";

const MOST_POINTS = 300;

/** What `fit` made of its search, for the log of that search. It follows the `result`. */
export function fitEvent(fit: Fit, data: FitData, run = 0): Logged<"fit"> {
  const describe = ({ formula, size, training, validation }: Candidate): Logged<"fit">["choice"] => ({
    formula: String(formula),
    size,
    training: { r2: training.r2, rmse: training.rmse },
    validation: validation && { r2: validation.r2, rmse: validation.rmse },
  });
  const { ending, front } = fit;
  return {
    type: "fit",
    run,
    ending,
    outliers: fit.outliers.length,
    choice: describe(fit),
    front: front.map(describe),
    portrait: portraitOf(fit, data),
  };
}

function portraitOf({ formula }: Fit, { inputs, target }: FitData): Portrait {
  const total = target.values.length;
  const length = Math.min(total, MOST_POINTS);
  const drawn = Array.from({ length }, (_, index) => Math.floor((index * total) / length));
  const [truth, predicted] = [drawn.map((row) => target.values[row]), predictionsOf(formula, inputs, drawn)];
  const rows = length < total ? `${length} evenly spaced rows of the ${total}` : `all ${total} rows`;
  return {
    kind: "curve",
    caption: `The chosen formula on ${rows}. On the line, it is right.`,
    xLabel: target.name,
    yLabel: "predicted",
    points: truth.map((value, row): Point => [value, predicted[row]]),
    line: rangeOf(truth).map((end): Point => [end, end]),
  };
}
