import { count, figure } from "../../../core/numbers.ts";
import type { Candidate, Score } from "../../../fit/choice/scores.ts";
import type { Fit } from "../../../fit/fit.ts";
import type { TrainingData } from "../../../problems/table/training-data.ts";

/** The version of the shape that `fit --json` prints. */
const FORMAT = 1;

const ENDINGS: Readonly<Record<Fit["ending"], string>> = {
  solved: "Found an exact fit, and searched",
  finished: "Searched",
  aborted: "Interrupted, having searched",
};

/** Enough decimals to tell 0.99991 from 0.9999991. */
export function rSquared(value: number): string {
  if (!Number.isFinite(value) || value < -10) return figure(value);
  return value.toFixed(value > 0.9999 ? 8 : 4);
}

/** The front as a table, then the choice and how to repeat it. */
export function fitReport({ front, formula, rows, seed, generations, ending }: Fit): string {
  const cellsOf = (score?: Score): string[] => (score ? [rSquared(score.r2), figure(score.rmse)] : []);
  const header = ["", "size", "training R²", "RMSE", ...(rows.validation > 0 ? ["validation R²", "RMSE"] : [])];
  const body = front.map((candidate) => [
    candidate.formula === formula ? "*" : "",
    String(candidate.size),
    ...cellsOf(candidate.training),
    ...cellsOf(candidate.validation),
  ]);
  const widths = header.map((title, column) => Math.max(title.length, ...body.map((cells) => cells[column].length)));
  const line = (cells: string[], last: string): string =>
    [...cells.map((cell, column) => cell.padStart(widths[column])), last].join("  ");
  const sample = rows.searched < rows.training ? `a sample of ${figure(rows.searched)} of ` : "";
  return `${[
    line(header, "formula"),
    ...body.map((cells, place) => line(cells, front[place].formula.expression)),
    "",
    rows.validation > 0
      ? `* Chosen on ${count(rows.validation, "held-out row")}:`
      : "* Chosen on the training rows, as there are too few to hold any out:",
    `  ${formula}`,
    "",
    `${ENDINGS[ending]} ${sample}${count(rows.training, "training row")} for ${count(generations, "generation")}.`,
    `To repeat it, give the same table and flags with --seed ${seed} --generations ${generations}`,
  ].join("\n")}\n`;
}

/** It holds no time or host, so equal fits print equal lines. */
export function fitJson(result: Fit, { setAside, droppedRows }: TrainingData): string {
  const { seed, generations, ending, rows } = result;
  const plain = ({ formula, size, training, validation }: Candidate): object => ({
    formula: formula.expression,
    program: formula.program,
    size,
    training,
    validation: validation ?? null,
  });
  const front = result.front.map((candidate) => ({
    ...plain(candidate),
    chosen: candidate.formula === result.formula,
  }));
  const run = { seed, generations, ending, rows: { ...rows, dropped: droppedRows }, setAside };
  return `${JSON.stringify({ type: "result", format: FORMAT, target: result.formula.target, ...plain(result), ...run, front })}\n`;
}
