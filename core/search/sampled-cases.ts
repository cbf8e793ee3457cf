import { randomSample } from "../evaluation/down-sampling.ts";
import type { Random } from "../random.ts";

/** A problem with up to `whole` cases is followed on all of them, and a larger one on a sample of `size`. */
export const SAMPLE = { whole: 256, size: 128, counterexamples: 32 };

export function firstSample(caseCount: number, random: Random, size = SAMPLE.size): Int32Array {
  return randomSample(caseCount, caseCount <= Math.max(SAMPLE.whole, size) ? caseCount : size, random);
}

/** The sample with some of its cases replaced by ones that have an error. */
export function withCounterexamples(places: Int32Array, errors: Float64Array, random: Random): Int32Array {
  const wrong: number[] = [];
  for (let place = 0; place < errors.length; place++) if (errors[place] > 0) wrong.push(place);
  if (wrong.length === 0) return places;
  const added = randomSample(wrong.length, Math.min(wrong.length, SAMPLE.counterexamples), random);
  const kept = [...places];
  for (const _ of added) kept.splice(random.int(kept.length), 1);
  return Int32Array.from([...kept, ...added.map((index) => wrong[index])]);
}
