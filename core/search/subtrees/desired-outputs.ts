// Semantic backpropagation: what a context's missing subtree should give, case by case, for the program to be right.
// No function is inverted: values are tried in its place.

import type { Behavior } from "./behavior.ts";
import type { Context } from "./context.ts";
import type { Targets } from "./targets.ts";

/** The value that one case wants of the missing subtree, and how much the answer moves with it. */
export interface DesiredOutput {
  readonly at: number;
  readonly value: number;
  readonly slope: number;
}

/** For a subtree that gives 0 or 1, 32 cases to a word. */
export interface DesiredBits {
  readonly cared: Int32Array;
  readonly wanted: Int32Array;
}

export const ROUNDING = 1e-9;

export const agree = (a: number, b: number): boolean => Math.abs(a - b) <= ROUNDING * Math.abs(b);

/** With `nearer`, a wrong answer that is less wrong counts too. */
export function desiredBits(
  context: Context,
  like: Behavior,
  targets: Targets,
  nearer: boolean,
): DesiredBits | undefined {
  const ifOff = context.answers(context.uniform(like, 0));
  const ifOn = context.answers(context.uniform(like, 1));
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

/** Values of the missing subtree, with what the program then answers. */
interface Trial {
  readonly values: Behavior["codes"];
  readonly answers: Behavior["codes"];
}

const MOST_STEPS = 8;
const DIFFERENCE = 1e-6;

function trialOf(context: Context, { values, codes }: Pick<Behavior, "values" | "codes">): Trial | undefined {
  const answers = context.answers(values);
  return answers && { values: codes, answers };
}

function slopeBetween(a: Trial, b: Trial, at: number): number {
  return (a.answers[at] - b.answers[at]) / (a.values[at] - b.values[at]);
}

/** For numbers: the secant through what two subtrees make the program answer. It is exact along sums and products. */
export function desiredBySecant(
  context: Context,
  first: Behavior,
  second: Behavior,
  targets: Targets,
): DesiredOutput[] {
  const [a, b] = [trialOf(context, first), trialOf(context, second)];
  const desired: DesiredOutput[] = [];
  for (let at = 0; a && b && at < a.values.length; at++) {
    const miss = targets.codes[at] - a.answers[at];
    const slope = miss === 0 && a.values[at] === b.values[at] ? 1 : slopeBetween(a, b, at);
    const value = a.values[at] + miss / slope;
    if (targets.known[at] && Number.isFinite(value + slope)) desired.push({ at, value, slope: Math.abs(slope) });
  }
  return desired;
}

/** Where the ratio of two lines through three trials meets the target, which is exact along quotients too. */
function crossing(a: Trial, b: Trial, c: Trial, at: number, target: number): number {
  const ratio =
    ((target - a.answers[at]) * slopeBetween(b, c, at)) / ((target - c.answers[at]) * slopeBetween(b, a, at));
  return (a.values[at] - ratio * c.values[at]) / (1 - ratio);
}

/** Goes on from the secant until the answers are right. It tries values that no subtree may have, so it is for real numbers only. */
export function desiredExactly(context: Context, first: Behavior, second: Behavior, targets: Targets): DesiredOutput[] {
  const { spare } = context.sample;
  const isRight = ({ answers }: Trial, at: number): boolean =>
    Math.abs(targets.codes[at] - answers[at]) <= 1e-11 * Math.abs(answers[at]);
  let [a, b] = [trialOf(context, first), trialOf(context, second)];
  let c: Trial | undefined;
  for (let step = 0, moved = true; a && b && moved && step < MOST_STEPS; step++) {
    const values = spare.numbers();
    moved = false;
    for (let at = 0; at < values.length; at++) {
      const target = targets.codes[at];
      const next = c ? crossing(a, b, c, at, target) : a.values[at] + (target - a.answers[at]) / slopeBetween(a, b, at);
      const moves = Number.isFinite(next) && !isRight(a, at);
      values[at] = moves ? next : a.values[at];
      moved ||= moves;
    }
    if (moved) [a, b, c] = [trialOf(context, { values, codes: values }), a, b];
  }
  const nudged = spare.numbers();
  for (let at = 0; a && at < nudged.length; at++)
    nudged[at] = a.values[at] + DIFFERENCE * (Math.abs(a.values[at]) || 1);
  const beside = trialOf(context, { values: nudged, codes: nudged });
  const desired: DesiredOutput[] = [];
  for (let at = 0; a && beside && at < nudged.length; at++) {
    const slope = Math.abs(slopeBetween(a, beside, at));
    if (targets.known[at] && isRight(a, at) && Number.isFinite(slope)) desired.push({ at, value: a.values[at], slope });
  }
  return desired;
}

/** For any values: on each case, the first of those tried that makes the answer right, unless they all do. */
export function desiredByTrial(context: Context, tried: readonly Behavior[], targets: Targets): DesiredOutput[] {
  const answers = tried.map(({ values }) => context.answers(values));
  const desired: DesiredOutput[] = [];
  for (let at = 0; at < targets.codes.length; at++) {
    let right = -1;
    let matters = false;
    for (let index = answers.length - 1; index >= 0 && targets.known[at]; index--) {
      if (answers[index]?.[at] === targets.codes[at]) right = index;
      else matters = true;
    }
    if (right >= 0 && matters) desired.push({ at, value: tried[right].codes[at], slope: 1 });
  }
  return desired;
}
