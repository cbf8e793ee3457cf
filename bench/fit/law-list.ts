import { readFileSync } from "node:fs";
import { type FitData, type Formula as Fitted, Random } from "skerry";
import { z } from "zod";
import { Forest } from "../../core/program/forest.ts";
import { Program } from "../../core/program/program.ts";
import { parseInto } from "../../core/program/text/text-form.ts";
import { rangeOf } from "../../core/ranks.ts";
import { Formula } from "../../fit/formula.ts";
import { constrainedPrimitives, spaceOf } from "../../fit/search/space.ts";
import { Constants, estimatedIn } from "../../fit/tuning/constants.ts";
import { sampleOf } from "../../fit/tuning/sample.ts";
import { FUNCTION_NAMES } from "../../problems/regression/functions/index.ts";
import { predictionsOf } from "./trials.ts";

const ROWS = 1000;
/** A formula is tested on ranges that are wider by this share each way. */
const WIDER = 0.25;
const EXACT = 1e-5;

const listed = z.object({
  name: z.string(),
  formula: z.string().regex(/^[\w\s.+\-*/()]+$/),
  ranges: z.record(z.string().regex(/^\w+$/), z.tuple([z.number(), z.number()])),
});

/** `formula` is in Python's notation. */
export type ListedLaw = z.output<typeof listed>;

/** A JSON object on each line. The formulas are run as code, so the file must be your own. */
export function lawsIn(path: string): ListedLaw[] {
  return readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => listed.parse(JSON.parse(line)));
}

/** @param noise Its standard deviation, as a share of the target's root mean square. */
export function rowsOf({ name, formula, ranges }: ListedLaw, seed: number, { wider = 0, noise = 0 }): FitData {
  const random = new Random({ seed, purpose: `${name} ${wider}` });
  const names = "exp, sqrt, sin, cos, tan, tanh, log, log: ln, PI: pi, asin: arcsin, acos: arccos, atan: arctan";
  // JavaScript refuses a minus sign before a power.
  const body = `const { ${names} } = Math; return ${formula.replace(/(^|\()-/g, "$1 0-")}`;
  const law = new Function(...Object.keys(ranges), body) as (...inputs: number[]) => number;
  const draw = ([low, high]: [number, number]): number =>
    low + (high - low) * ((1 + 2 * wider) * random.float() - wider);
  const rows = Array.from({ length: ROWS }, () => Object.values(ranges).map(draw)).filter((row) =>
    Number.isFinite(law(...row)),
  );
  const exact = rows.map((row) => law(...row));
  const spread = noise * Math.sqrt(exact.reduce((sum, value) => sum + value * value, 0) / rows.length);
  const normal = (): number => Math.sqrt(-2 * Math.log(1 - random.float())) * Math.cos(2 * Math.PI * random.float());
  return {
    // The columns' own names would tell their meanings.
    inputs: Object.keys(ranges).map((_, input) => ({ name: `x${input}`, values: rows.map((row) => row[input]) })),
    target: { name: "y", values: exact.map((value) => value + spread * normal()) },
  };
}

/** Each number, variable, operation and function is a node. */
export const sizeOf = ({ formula }: ListedLaw): number => formula.match(/[\w.]+|\*\*|[-+*/]/g)?.length ?? 0;

/** The error on wider ranges that 99 rows in 100 stay under, relative to the row's value or to the typical one. */
export function errorOf(formula: Fitted, law: ListedLaw, seed: number): number {
  const test = rowsOf(law, seed, { wider: WIDER });
  const truth = Array.from(test.target.values);
  const typical = truth.map(Math.abs).sort((a, b) => a - b)[truth.length >> 1];
  const errors = predictionsOf(formula, test).map((value, row) =>
    Number.isNaN(value)
      ? Number.POSITIVE_INFINITY
      : Math.abs(value - truth[row]) / Math.max(Math.abs(truth[row]), typical),
  );
  return errors.sort((a, b) => (a < b ? -1 : Number(a > b)))[Math.floor(0.99 * (errors.length - 1))];
}

export const isRecovered = (formula: Fitted, law: ListedLaw, seed: number): boolean =>
  formula.size <= 2 * sizeOf(law) + 2 && errorOf(formula, law, seed) < EXACT;

/** Whether the formula is the law once its constants are fitted to exact rows. */
export function hasTrueForm({ program, inputs, target }: Fitted, law: ListedLaw, seed: number): boolean {
  const exact = rowsOf(law, seed, {});
  const names = exact.inputs.map(({ name }) => name);
  const columns = exact.inputs.map(({ values }) => Float64Array.from(values));
  const domain = { ranges: columns.map(rangeOf) };
  const space = spaceOf(new Forest(constrainedPrimitives(FUNCTION_NAMES, names, { domain })));
  const constants = new Constants(space, sampleOf({ inputs: columns, target: Float64Array.from(exact.target.values) }));
  const start = parseInto(space.forest, String(program));
  const { root } = constants.fitted(start, estimatedIn(space.syntax, start));
  return isRecovered(new Formula(target, inputs, String(Program.detach(space.forest, [root])[0])), law, seed);
}
