import type { CaseValues } from "../../evaluation/subtrees.ts";
import { type Behavior, behaviorOf } from "./behavior.ts";
import type { Sample } from "./sample.ts";
import type { Entry } from "./subtree-table.ts";

/** The output that each case wants, as far as it can be told from errors. */
export interface Targets extends Behavior {
  /** 1 for a case whose output is known. */
  readonly known: Uint8Array;
}

const MOST_TRIES = 200;
/** A guess at a number is off by its rounding. */
const NEAR_ENOUGH = 1e-13;
const GUESSED_FROM = 3;

const kindOf = (value: unknown): string => Object.prototype.toString.call(value);

/**
 * A problem says only how wrong an output is. So this tries the outputs of small programs and, for numbers, those that
 * would be right if the error were a distance or its square. For text and lists it tries the cases' own fields.
 * The one with the least error is the case's target.
 */
export function findTargets(sample: Sample, programs: readonly Entry[]): Targets | undefined {
  const least = new Float64Array(sample.size).fill(Number.POSITIVE_INFINITY);
  const best: unknown[] = new Array(sample.size).fill(0);
  const solved = (): boolean =>
    least.every((error, at) => error <= (typeof best[at] === "number" ? NEAR_ENOUGH * Math.abs(best[at]) : 0));

  function attempt(outputs: CaseValues): Float64Array {
    const errors = sample.errors(outputs);
    for (let index = 0; index < least.length; index++) {
      if (!(errors[index] < least[index])) continue;
      least[index] = errors[index];
      best[index] = outputs instanceof Uint8Array ? outputs[index] === 1 : outputs[index];
    }
    return errors;
  }

  function guessFrom(outputs: Float64Array): void {
    const errors = sample.errors(outputs);
    for (const distances of [errors, errors.map(Math.sqrt)])
      for (const side of [1, -1]) if (!solved()) attempt(outputs.map((value, at) => value + side * distances[at]));
  }

  const like = programs[0]?.behavior.values;
  for (const field of Array.isArray(like) ? sample.fields() : []) {
    const isAlike = (value: unknown): boolean => kindOf(value) === kindOf(like?.[0]);
    if (field.every(isAlike)) attempt(field);
  }
  for (const [tries, { behavior }] of programs.slice(0, MOST_TRIES).entries()) {
    const { values } = behavior;
    if (tries < GUESSED_FROM && values instanceof Float64Array) guessFrom(values);
    if (tries === 0 && values instanceof Uint8Array) attempt(values.map((bit) => 1 - bit));
    if (solved()) break;
    attempt(values);
  }
  const targets = behaviorOf(best, sample.forest.primitives.types.root, sample.spare);
  const isNumber = targets?.values instanceof Float64Array;
  const known = Uint8Array.from(least, (error) => Number(isNumber ? Number.isFinite(error) : error === 0));
  return targets && { ...targets, known };
}
