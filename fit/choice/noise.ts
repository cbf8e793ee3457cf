import { log } from "../../core/math.ts";
import type { Node } from "../../core/program/forest.ts";
import { Program } from "../../core/program/program.ts";
import { rangeOf } from "../../core/ranks.ts";
import { mapped } from "../../problems/regression/kernel/columns.ts";
import { logOfMagnitudeOrZero } from "../../problems/regression/kernel/exp-log.ts";
import type { FormulaSpace } from "../search/space.ts";
import { downweighted, type Loss, missesOf, ROUNDING, sum, tunedUnder } from "../tuning/loss.ts";
import { type Sample, someRows, type WeightedRows } from "../tuning/sample.ts";
import { priceOf } from "./description-length.ts";
import { extremesAmong, outliersAmong, robustSpread } from "./outliers.ts";

/** A target whose magnitudes span less than this factor has no need of relative errors. */
const WIDE_SPAN = 50;
/** If the top rows can be fitted this many times more closely than all can, the errors are not relative. */
const TOP_ADVANTAGE = 1.8;
const TOP_SHARE = 0.25;
/** With fewer, a formula can pass through most of the top rows, whatever their errors. */
const ROWS_TO_JUDGE_TOP = 100;
const ASSESSED_ROWS = 600;
const EFFORT = { passes: 4, leastGain: 0.002, rounds: 5 };
/** In nats: what naming an outlier costs, beside its place and its value. */
const OUTLIER_PRICE = 3;
/** As a share of the target's standard deviation. */
const NEGLIGIBLE = 1e-5;

/** How a table's rows scatter about their law. */
export interface Noise {
  readonly isRelative: boolean;
  /** Rows of the table. */
  readonly outliers: readonly number[];
}

export function spansOrders(target: Float64Array): boolean {
  const [low, high] = rangeOf(target);
  return low > 0 ? high > WIDE_SPAN * low : high < 0 && low < WIDE_SPAN * high;
}

/** The rows, scaled for noise that grows as this power of the target. */
export function withNoisePower(rows: WeightedRows, power: 0 | 0.5 | 1): WeightedRows {
  if (power === 0) return rows;
  const size = (value: number): number => (power === 1 ? Math.abs(value) : Math.sqrt(Math.abs(value)));
  return { ...rows, scales: rows.target.map((value, row) => (rows.scales?.[row] ?? 1) / size(value)) };
}

/** Cauchy's weights, under which a far row has almost no say. */
const robust: Pick<Loss, "reweighted"> = {
  reweighted(outputs, sample) {
    if (!outputs) {
      // Beside one wild target no term would seem worth its nodes, and later rounds could not bring it back.
      const extremes = new Set(extremesAmong(sample.target));
      const flags = sample.target.map((_, row) => Number(extremes.has(row)));
      return extremes.size > 0 ? downweighted(flags, sample, (isExtreme) => Number(!isExtreme)) : sample;
    }
    const misses = missesOf(outputs, sample);
    const spread = 2 * robustSpread(misses);
    return spread > 0 ? downweighted(misses, sample, (miss) => 1 / (1 + (miss / spread) * (miss / spread))) : sample;
  },
};

/**
 * Finds the formula, the kind of noise and the outliers that together describe the training rows most briefly. Errors
 * count as relative only if they grow more nearly as the target than as its root.
 */
export function noiseOf(
  space: FormulaSpace,
  roots: readonly Node[],
  table: WeightedRows,
  training: Uint32Array,
): Noise {
  const powers = spansOrders(table.target) ? ([0, 0.5, 1] as const) : ([0] as const);
  const [squares, between, relative] = powers.map((power) => {
    const rows = withNoisePower(table, power);
    const sample = someRows(rows, training.subarray(0, ASSESSED_ROWS));
    const options = roots.map((root) => described(space, root, sample));
    return { rows, sample, ...options.reduce((a, b) => (b.length < a.length ? b : a)) };
  });
  const isRelative =
    relative !== undefined &&
    relative.length < Math.min(squares.length, between.length) &&
    (squares.sample.target.length < ROWS_TO_JUDGE_TOP ||
      typicalShare(space, relative.root, squares.sample, 1) <
        TOP_ADVANTAGE * typicalShare(space, squares.root, squares.sample, TOP_SHARE));
  const { root, rows, sample } = isRelative ? relative : squares;
  const outputs = space.outputsOf(root, rows.inputs);
  // Where the target swells with its noise, a squared loss would take its largest rows for outliers.
  const others = between && !isRelative && between.length < squares.length ? withNoisePower(table, 0.5) : undefined;
  const far = outliersAmong(missesOf(outputs, rows), outputs, negligibleIn(sample));
  const alsoFar = others && far.length > 0 && new Set(outliersAmong(missesOf(outputs, others), outputs, 0));
  return { isRelative, outliers: alsoFar ? far.filter((row) => alsoFar.has(row)) : far };
}

/** The median miss as a share of the target, among this share of the rows with the largest targets. */
function typicalShare(space: FormulaSpace, root: Node, { inputs, target }: Sample, top: number): number {
  const least = target.map(Math.abs).sort()[Math.floor((1 - top) * target.length)];
  const shares = space
    .outputsOf(root, inputs)
    .map((output, row) => Math.abs(output / target[row] - 1))
    .filter((_, row) => Math.abs(target[row]) >= least);
  return shares.sort()[shares.length >> 1] + NEGLIGIBLE;
}

export const negligibleIn = ({ variation, target }: Sample): number =>
  NEGLIGIBLE * Math.sqrt(variation / target.length);

function described(space: FormulaSpace, start: Node, sample: Sample): { root: Node; length: number } {
  const { forest } = space;
  const rows = sample.target.length;
  const lengthOf = (root: Node): number => {
    const outputs = space.outputsOf(root, sample.inputs);
    const misses = missesOf(outputs, sample);
    const outliers = outliersAmong(misses, outputs, negligibleIn(sample));
    let named = 0;
    for (const row of outliers) {
      named += log(Math.abs(misses[row]) * rows) + OUTLIER_PRICE;
      misses[row] = 0;
    }
    const squares = sum(misses.map((miss) => miss * miss)) + 100 * ROUNDING * sample.variation;
    const others = rows - outliers.length;
    const ofScales = sample.scales ? sum(mapped(logOfMagnitudeOrZero, sample.scales)) : 0;
    const price = priceOf(Program.detach(forest, [root])[0], sample.inputs.length, rows, false);
    const length = (others / 2) * log(squares / others) + named - ofScales + price;
    return Number.isNaN(length) ? Number.POSITIVE_INFINITY : length;
  };
  const [tuned] = tunedUnder(space, robust, sample, start, { ...EFFORT, maxSize: forest.size(start) + 4 });
  const [before, after] = [lengthOf(start), lengthOf(tuned)];
  return before < after ? { root: start, length: before } : { root: tuned, length: after };
}
