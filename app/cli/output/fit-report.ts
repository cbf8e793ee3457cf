import { count, figure } from "../../../core/numbers.ts";
import type { Candidate, Score } from "../../../fit/choice/scores.ts";
import { PLAIN } from "../../../fit/export/notation.ts";
import type { Fit } from "../../../fit/fit.ts";
import type { TrainingData } from "../../../problems/table/training-data.ts";
import { columns } from "./columns.ts";

/** The version of the shape that `fit --json` prints. */
const FORMAT = 1;

const ENDINGS: Readonly<Record<Fit["ending"], string>> = {
  solved: "Found an exact fit, and searched",
  finished: "Searched",
  aborted: "Interrupted, having searched",
};

const LOSS_NOTES: Readonly<Partial<Record<Fit["loss"], string>>> = {
  relative: "Errors count as shares of the target, so that small values are fitted as well as large ones.",
  logistic: "The target is yes or no, and the formula gives the probability of yes, or 1.",
};
const LISTED_OUTLIERS = 20;

/** Enough decimals to tell 0.99991 from 0.9999991. */
function rSquared(value: number): string {
  if (!Number.isFinite(value) || value < -10) return figure(value);
  return value.toFixed(value > 0.9999 ? 8 : 4);
}

/** The front's sizes and scores: a header, then a row for each formula. */
export function frontCells({ front }: Fit): string[][] {
  const columnsOf = (candidate: Candidate): [title: string, cell: string][] => [
    ["size", String(candidate.size)],
    ...(["training", "validation", "test"] as const).flatMap((rows) => scoreColumns(rows, candidate[rows])),
  ];
  return [
    columnsOf(front[0]).map(([title]) => title),
    ...front.map((candidate) => columnsOf(candidate).map(([, cell]) => cell)),
  ];
}

function scoreColumns(rows: string, score?: Score): [title: string, cell: string][] {
  if (!score) return [];
  const { r2, rmse, relativeError, accuracy } = score;
  const percent = (share: number): string => `${figure(100 * share)}%`;
  const second: [string, string] =
    accuracy !== undefined
      ? ["accuracy", percent(accuracy)]
      : relativeError !== undefined
        ? ["rel. error", percent(relativeError)]
        : ["RMSE", figure(rmse)];
  return [[`${rows} R²`, rSquared(r2)], second];
}

/** What a reader must know before trusting the choice, in whole sentences. */
export function fitNotes(
  { formula, constants = [], loss, outliers, beatsMean, ending }: Fit,
  { lines }: TrainingData,
): string[] {
  // Their signs are those between the formula's terms.
  const written = (value: number): string => PLAIN.number(Math.abs(value));
  const errors = (ending === "solved" ? [] : constants).map(
    ({ value, standardError }) =>
      `${written(value)} ± ${Number.isFinite(standardError) ? written(Number(standardError.toPrecision(2))) : "unknown"}`,
  );
  const forms = new Set(
    constants.flatMap(({ value, form }) => (form ? `${written(value)} is ${form.replace(/^[-−]/, "")}` : [])),
  );
  const shown = outliers.slice(0, LISTED_OUTLIERS).map((row) => lines[row]);
  const more = outliers.length > shown.length ? ` and ${outliers.length - shown.length} more` : "";
  return [
    errors.length > 0 && `Its numbers, with their standard errors: ${errors.join(", ")}.`,
    forms.size > 0 && `In it, ${[...forms].join(", and ")}.`,
    !beatsMean &&
      `No formula predicts ${JSON.stringify(formula.target)} well enough to beat a constant, such as its mean.`,
    LOSS_NOTES[loss],
    outliers.length > 0 &&
      `Left out ${count(outliers.length, "outlier")}, far from the formula, on ${outliers.length > 1 ? "lines" : "line"} ${shown.join(", ")}${more}.`,
  ].filter((note) => typeof note === "string");
}

export function searchSummary({ rows, seed, generations, ending }: Fit): string[] {
  const sample = rows.searched < rows.training ? `a sample of ${figure(rows.searched)} of ` : "";
  return [
    `${ENDINGS[ending]} ${sample}${count(rows.training, "training row")} for ${count(generations, "generation")}.`,
    `To repeat it, give the same table and flags with --seed ${seed} --generations ${generations}`,
  ];
}

/** The front as a table, then the choice and how to repeat it. */
export function fitReport(result: Fit, data: TrainingData): string {
  const { front, formula, rows } = result;
  const table = frontCells(result).map((cells, row) => {
    const own = front[row - 1]?.formula;
    return [own === formula ? "*" : "", ...cells, own?.expression ?? "formula"];
  });
  const notes = fitNotes(result, data);
  return `${[
    columns(table, table[0].length - 2),
    `* The choice, which best weighs error against length, with ${rows.validation > 0 ? count(rows.validation, "row") : "no rows"} held out:`,
    `  ${formula}`,
    "",
    ...(notes.length > 0 ? [...notes, ""] : []),
    ...searchSummary(result),
  ].join("\n")}\n`;
}

/** It holds no time or host, so equal fits print equal lines. */
export function fitJson(result: Fit, { setAside, droppedRows, lines }: TrainingData): string {
  const { seed, generations, ending, rows, loss, beatsMean } = result;
  const plain = ({ formula, size, training, validation, test, constants }: Candidate): object => ({
    formula: formula.expression,
    program: formula.program,
    size,
    training,
    validation: validation ?? null,
    test,
    constants,
  });
  const front = result.front.map((candidate) => ({
    ...plain(candidate),
    chosen: candidate.formula === result.formula,
  }));
  const run = {
    seed,
    generations,
    ending,
    rows: { ...rows, dropped: droppedRows },
    setAside,
    loss,
    beatsMean,
    outliers: result.outliers.map((row) => ({ line: lines[row] })),
  };
  return `${JSON.stringify({ type: "result", format: FORMAT, target: result.formula.target, ...plain(result), ...run, front })}\n`;
}
