// What a hole should hold for the program to be right, case by case. No function is inverted: the hole is tried with values.

import type { Behavior } from "./behavior.ts";
import type { Hole } from "./hole.ts";
import type { Targets } from "./targets.ts";

/** A value that one case wants in the hole, and how much the answer moves with it. */
export interface Wish {
  readonly at: number;
  readonly value: number;
  readonly slope: number;
}

/** For a hole that holds 0 or 1, 32 cases to a word. */
export interface BitWishes {
  readonly cared: Int32Array;
  readonly wanted: Int32Array;
}

export const ROUNDING = 1e-9;

export const agree = (a: number, b: number): boolean => Math.abs(a - b) <= ROUNDING * Math.abs(b);

/** With `nearer`, a wrong answer that is less wrong counts too. */
export function bitWishes(hole: Hole, like: Behavior, targets: Targets, nearer: boolean): BitWishes | undefined {
  const ifOff = hole.answers(hole.uniform(like, 0));
  const ifOn = hole.answers(hole.uniform(like, 1));
  if (!ifOff || !ifOn) return undefined;
  const { codes, known } = targets;
  const cared = new Int32Array((codes.length + 31) >> 5);
  const wanted = new Int32Array(cared.length);
  for (let at = 0; at < codes.length; at++) {
    if (!known[at] || ifOff[at] === ifOn[at]) continue;
    const gain = nearer
      ? Math.abs(ifOff[at] - codes[at]) - Math.abs(ifOn[at] - codes[at])
      : Number(agree(ifOn[at], codes[at])) - Number(agree(ifOff[at], codes[at]));
    if (gain > 0 || gain < 0) cared[at >> 5] |= 1 << at;
    if (gain > 0) wanted[at >> 5] |= 1 << at;
  }
  return { cared, wanted };
}

/**
 * For numbers: the secant through what two subtrees make the program answer, which is exact along sums and products.
 * @param steps More than one tries values that no subtree may have, so it is only for real numbers.
 */
export function secantWishes(hole: Hole, first: Behavior, second: Behavior, targets: Targets, steps = 1): Wish[] {
  let [before, latest] = [second.codes, first.codes];
  let from = hole.answers(second.values);
  const slopes = hole.sample.spare.numbers().fill(1);
  for (let step = 0, moved = true; step < steps && moved; step++) {
    const to = hole.answers(step === 0 ? first.values : latest);
    if (!from || !to) return [];
    const next = hole.sample.spare.numbers();
    moved = false;
    for (let at = 0; at < next.length; at++) {
      const miss = targets.codes[at] - to[at];
      const isRight = Math.abs(miss) <= 1e-13 * Math.abs(to[at]);
      if (latest[at] !== before[at] && !(isRight && step > 0))
        slopes[at] = (to[at] - from[at]) / (latest[at] - before[at]);
      else if (!isRight) slopes[at] = Number.NaN;
      next[at] = isRight ? latest[at] : latest[at] + miss / slopes[at];
      moved ||= !isRight && Number.isFinite(next[at]);
      if (!Number.isFinite(next[at])) [next[at], slopes[at]] = [latest[at], Number.NaN];
    }
    [before, latest, from] = [latest, next, to];
  }
  const wishes: Wish[] = [];
  for (let at = 0; at < latest.length; at++) {
    const slope = Math.abs(slopes[at]);
    if (targets.known[at] && slope > 0 && Number.isFinite(slope)) wishes.push({ at, value: latest[at], slope });
  }
  return wishes;
}

/** For any values: on each case, the first of those tried that makes the answer right, unless they all do. */
export function triedWishes(hole: Hole, tried: readonly Behavior[], targets: Targets): Wish[] {
  const answers = tried.map(({ values }) => hole.answers(values));
  const wishes: Wish[] = [];
  for (let at = 0; at < targets.codes.length; at++) {
    let right = -1;
    let matters = false;
    for (let index = answers.length - 1; index >= 0 && targets.known[at]; index--) {
      if (answers[index]?.[at] === targets.codes[at]) right = index;
      else matters = true;
    }
    if (right >= 0 && matters) wishes.push({ at, value: tried[right].codes[at], slope: 1 });
  }
  return wishes;
}
