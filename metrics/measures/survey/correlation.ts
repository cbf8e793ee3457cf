import type { Forest, Node } from "../../../core/program/forest.ts";
import { builtInMeasure } from "../built-in.ts";

/**
 * Pearson's r of two signatures is the dot product of their directions: each centred, and scaled to length 1.
 * So the mean over pairs follows from the sum of the directions, and no pair is visited.
 */
export interface Directions {
  /** In whole units of 1 / `UNIT`, which add up exactly for the largest population. */
  readonly sum: Float64Array;
  readonly count: number;
}

const UNIT = 2 ** 31;

/** Adds a signature's direction `copies` times. One that is constant or not finite has none, and adds nothing. */
function addDirection(sum: Float64Array, signature: Float64Array, copies: number): boolean {
  const { length } = signature;
  const origin = signature[0];
  let reach = 0;
  for (let index = 0; index < length; index++) reach = Math.max(reach, Math.abs(signature[index] - origin));
  if (!(reach > 0 && reach < Number.POSITIVE_INFINITY)) return false;
  // Within ±1, squares neither overflow nor vanish.
  let mean = 0;
  for (let index = 0; index < length; index++) mean += (signature[index] - origin) / reach;
  mean /= length;
  let squares = 0;
  for (let index = 0; index < length; index++) {
    const offset = (signature[index] - origin) / reach - mean;
    squares += offset * offset;
  }
  const scale = UNIT / Math.sqrt(squares);
  for (let index = 0; index < length; index++) {
    sum[index] += copies * Math.floor(((signature[index] - origin) / reach - mean) * scale + 0.5);
  }
  return true;
}

function directionsOf<Source>(
  sources: Iterable<Source>,
  length: number,
  signatureOf: (source: Source) => Float64Array,
): Directions {
  const copiesOf = new Map<Source, number>();
  for (const source of sources) copiesOf.set(source, (copiesOf.get(source) ?? 0) + 1);
  const sum = new Float64Array(length);
  let count = 0;
  for (const [source, copies] of copiesOf) if (addDirection(sum, signatureOf(source), copies)) count += copies;
  return { sum, count };
}

const meanPairwise = {
  merge: (a: Directions, b: Directions): Directions => ({
    sum: a.sum.map((part, index) => part + b.sum[index]),
    count: a.count + b.count,
  }),
  value({ sum, count }: Directions): number {
    if (count < 2) return Number.NaN;
    const squaredLength = sum.reduce((total, part) => total + (part / UNIT) * (part / UNIT), 0);
    return Math.max(-1, Math.min(1, (squaredLength - count) / (count * (count - 1))));
  },
};

/** After D'haeseleer and Bluming: the mean over pairs of the correlation of per-case errors. */
export const behaviorCorrelation = builtInMeasure({
  name: "behaviorCorrelation",
  meaning: "How alike two programs' errors are across the cases, on average",
  needs: ["cases"],
  summarize({ roots, fitness, cases }) {
    const rows = cases.errors(roots);
    const valid = rows.filter((_, place) => Number.isFinite(fitness[place]));
    return directionsOf(valid, rows[0].length, (row) => row);
  },
  ...meanPairwise,
});

function countPrimitives(forest: Forest, node: Node, counts: Float64Array): Float64Array {
  counts[forest.symbol(node)]++;
  for (let slot = forest.arity(node) - 1; slot >= 0; slot--) countPrimitives(forest, forest.child(node, slot), counts);
  return counts;
}

/** After D'haeseleer and Bluming: the mean over pairs of the correlation of primitive counts. */
export const frequencyCorrelation = builtInMeasure({
  name: "frequencyCorrelation",
  meaning: "How alike two programs are in how often they use each primitive, on average",
  summarize({ forest, roots }) {
    const counts = new Float64Array(forest.primitives.all.length);
    return directionsOf(roots, counts.length, (root) => countPrimitives(forest, root, counts.fill(0)));
  },
  ...meanPairwise,
});
