import { log } from "../../core/math.ts";
import type { Node } from "../../core/program/forest.ts";
import { multiply } from "../../problems/regression/functions/arithmetic/multiply.ts";
import { mapped } from "../../problems/regression/kernel/columns.ts";
import { exponential, logarithm } from "../../problems/regression/kernel/exp-log.ts";
import { codeOf } from "../../problems/regression/kernel/kernel.ts";
import { sumsOf } from "../../problems/regression/run-tape.ts";
import type { FormulaSpace } from "../search/space.ts";
import { type Sample, sampleOf, type WeightedRows } from "./sample.ts";
import type { Effort } from "./tuner.ts";

export const LOSS_NAMES = ["squared", "relative", "absolute", "logistic"] as const;
/** What a miss costs. */
export type LossName = (typeof LOSS_NAMES)[number];

/** As a share of the target's variation: what computing in another order can change. */
export const ROUNDING = 1e-24;
const SQUARED_ERROR = codeOf("squaredError");

/** A loss is minimized by least squares on rows that are weighted anew from each fit. */
export interface Loss {
  /** Each row's part. */
  costs(outputs: Float64Array, rows: WeightedRows): Float64Array;
  /** The description length of so many rows, up to a constant, given their mean cost and that of the best constant. */
  nats(rows: number, mean: number, baseline: number): number;
  /** The rows for the next least squares. The first has no outputs to go by. Missing if one is enough. */
  reweighted?(outputs: Float64Array | undefined, sample: Sample): Sample;
}

export const missesOf = (outputs: Float64Array, { target, scales }: WeightedRows): Float64Array =>
  outputs.map((output, row) => (target[row] - output) * (scales ? scales[row] : 1));

export function sum(values: Float64Array): number {
  let total = 0;
  for (let row = 0; row < values.length; row++) total += values[row];
  return total;
}

/** The same rows, with each weight multiplied by a function of the row's miss. */
export function downweighted(misses: Float64Array, sample: Sample, weightOf: (miss: number) => number): Sample {
  const scales = misses.map((miss, row) => (sample.scales?.[row] ?? 1) * Math.sqrt(weightOf(Math.abs(miss))));
  return sampleOf({ ...sample, scales });
}

const squared: Loss = {
  costs: (outputs, rows) => missesOf(outputs, rows).map((miss) => miss * miss),
  nats: (rows, mean, baseline) => (rows / 2) * log(mean / baseline + 100 * ROUNDING),
};

const absolute: Loss = {
  costs: (outputs, rows) => missesOf(outputs, rows).map((miss, row) => Math.abs(miss) * (rows.scales?.[row] ?? 1)),
  nats: (rows, mean, baseline) => rows * log(mean / baseline + 10 * Math.sqrt(ROUNDING)),
  reweighted(outputs, sample) {
    if (!outputs) return sample;
    const misses = missesOf(outputs, { ...sample, scales: undefined }).map(Math.abs);
    const least = 0.02 * misses.toSorted()[misses.length >> 1] + 1e-6 * (sum(misses) / misses.length);
    return least > 0 ? downweighted(misses, sample, (miss) => least / Math.max(miss, least)) : sample;
  },
};

/** As if half a row spoke against each answer, which keeps a formula's weights finite where the classes part cleanly. */
const softened = (answer: number, rows: number): number => (answer * rows + 0.5) / (rows + 1);

const onePlusExp = (values: Float64Array): Float64Array => mapped(exponential, values).map((power) => 1 + power);

/** The formula gives the logarithm of the odds. */
const logistic: Loss = {
  costs(outputs, { target, scales }) {
    const tails = onePlusExp(outputs.map((odds) => -Math.abs(odds)));
    return mapped(logarithm, tails, tails).map((rest, row) => {
      const cost = rest + Math.max(outputs[row], 0) - softened(target[row], target.length) * outputs[row];
      return scales ? scales[row] * scales[row] * cost : cost;
    });
  },
  nats: (rows, mean) => rows * mean,
  reweighted(outputs, sample) {
    const { inputs, target, scales } = sample;
    const odds = outputs ?? new Float64Array(target.length);
    const chances = onePlusExp(odds.map((own) => -own)).map((total) => 1 / total);
    const weights = chances.map((chance) => Math.max(chance * (1 - chance), 1e-4));
    return sampleOf({
      inputs,
      target: odds.map((own, row) => own + (softened(target[row], target.length) - chances[row]) / weights[row]),
      scales: weights.map((weight, row) => Math.sqrt(weight) * (scales?.[row] ?? 1)),
    });
  },
};

/** The relative loss is the squared one on rows that are scaled by their targets. */
export const LOSSES: Readonly<Record<LossName, Loss>> = { squared, relative: squared, absolute, logistic };

/** The summed loss of the best constant, or near to it. */
export function baselineOf(loss: Loss, sample: Sample): number {
  const { mean, target } = sample;
  const chance = softened(mean, target.length);
  const constant = loss === logistic ? log(chance / (1 - chance)) : mean;
  return sum(loss.costs(new Float64Array(target.length).fill(constant), sample));
}

/** Each formula's summed loss. */
export function lossesOf(space: FormulaSpace, loss: Loss, sample: Sample, roots: readonly Node[]): number[] {
  const { forest, primitives } = space;
  const { inputs, scales, scaledTarget } = sample;
  if (loss !== squared) return roots.map((root) => sum(loss.costs(space.outputsOf(root, inputs), sample)));
  if (roots.length === 0) return [];
  return sumsOf(forest, primitives, { inputs, scales, target: scaledTarget }, (tape) => {
    const scale = scales && tape.scales();
    for (const root of roots) {
      const place = tape.placeOf(forest, root, primitives.codes);
      tape.drain(SQUARED_ERROR, scale === undefined ? place : tape.apply(multiply.kernel, scale, place));
    }
  });
}

/** Tunes a formula, in so many further rounds if the loss needs them. Gives the rows of the last round too. */
export function tunedUnder(
  space: FormulaSpace,
  { reweighted }: Pick<Loss, "reweighted">,
  sample: Sample,
  start: Node,
  { maxSize, rounds, ...effort }: Effort & { readonly maxSize: number; readonly rounds: number },
): [Node, Sample] {
  let rows = reweighted?.(undefined, sample) ?? sample;
  let root = space.tunerOn(rows).tuned(start, maxSize, effort);
  for (let round = 0; reweighted && round < rounds; round++) {
    const next = reweighted(space.outputsOf(root, sample.inputs), sample);
    if (!Number.isFinite(next.variation)) break;
    rows = next;
    root = space.tunerOn(rows).tuned(root, maxSize, effort);
  }
  return [root, rows];
}
