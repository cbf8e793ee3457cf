import { existsSync } from "node:fs";
import { join } from "node:path";
import { type FitData, type Formula, Random, readTable, trainingData } from "skerry";
import type { Law } from "./laws.ts";

/** For each fit. FIT_SECONDS makes a quicker check. */
export const SECONDS = Number(process.env.FIT_SECONDS ?? 10);
export const CORES = 2;

const LAW_ROWS = 200;
/** A law is tested with each variable up to half its range above the training range. */
const OVERSHOOT = 0.5;

export interface Trial {
  readonly training: FitData;
  readonly test: FitData;
}

/** The public tables, whose last column is the target, with the median test R² that each must reach. */
export const TABLES = {
  airfoil: { goal: 0.78, doi: "10.24432/C5VW2C" },
  concrete: { goal: 0.84, doi: "10.24432/C5PK67" },
  yacht: { goal: 0.995, doi: "10.24432/C5XG7R" },
};

/** Gives nothing if the folder lacks it. */
export async function publicTable(folder: string | undefined, name: string): Promise<FitData | undefined> {
  const path = join(folder ?? "", `${name}.csv`);
  if (folder === undefined || !existsSync(path)) return undefined;
  const table = await readTable(path);
  return trainingData(table, { target: table.columns[table.columns.length - 1].name });
}

/** 70% of the rows to train on, and the rest to test. */
export function tableTrial({ inputs, target }: FitData, seed: number): Trial {
  const random = new Random({ seed, purpose: "test rows" });
  const order = Array.from(target.values, (_, row) => ({ row, key: random.float() })).sort((a, b) => a.key - b.key);
  const part = (rows: typeof order): FitData => {
    const [first, ...others] = [target, ...inputs].map(({ name, values }) => ({
      name,
      values: rows.map(({ row }) => values[row]),
    }));
    return { target: first, inputs: others };
  };
  const cut = Math.round(0.7 * order.length);
  return { training: part(order.slice(0, cut)), test: part(order.slice(cut)) };
}

/** Noise-free rows from the law's ranges to train on, and rows in which every variable lies beyond them to test. */
export function lawTrial({ name, ranges, value }: Law, seed: number): Trial {
  const random = new Random({ seed, purpose: name });
  const rows = (from: number, to: number): FitData => {
    const inputs = Object.entries(ranges).map(([variable, [low, high]]) => ({
      name: variable,
      values: Array.from({ length: LAW_ROWS }, () => low + (high - low) * (from + (to - from) * random.float())),
    }));
    const values = inputs[0].values.map((_, row) => value(...inputs.map((input) => input.values[row])));
    return { inputs, target: { name: "result", values } };
  };
  return { training: rows(0, 1), test: rows(1, 1 + OVERSHOOT) };
}

export function predictionsOf(formula: Formula, { inputs, target }: FitData): number[] {
  return Array.from(target.values, (_, row) =>
    formula.predict(Object.fromEntries(inputs.map(({ name, values }) => [name, values[row]]))),
  );
}

/** −∞ if a prediction is missing. */
export function rSquared(predictions: readonly number[], { target }: FitData): number {
  const truth = Array.from(target.values);
  const mean = truth.reduce((sum, value) => sum + value) / truth.length;
  const squares = (guess: (row: number) => number): number =>
    truth.reduce((sum, value, row) => sum + (value - guess(row)) ** 2, 0);
  const score = 1 - squares((row) => predictions[row]) / squares(() => mean);
  return Number.isNaN(score) ? Number.NEGATIVE_INFINITY : score;
}
