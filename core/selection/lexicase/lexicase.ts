import { z } from "zod";
import { numberBetween } from "../../parts/options.ts";
import { definePart } from "../../parts/part.ts";
import type { Random } from "../../random.ts";
import { byRow, eligiblePlaces, type Groups } from "../groups.ts";
import { type Selection, tournamentWinner } from "../selection.ts";
import { CaseFilter, type CaseThreshold, thresholdOf } from "./case-filter.ts";
import { LazyShuffle } from "./lazy-shuffle.ts";
import { median } from "./median.ts";

/** How far behind the best an error may be on a case, given each group's error on it. */
type Slack = (errors: Float64Array, groups: Groups) => number;

function lexicaseWith(slackOf: Slack): Selection {
  const selection: Selection = (candidates, { cases }) => {
    const rows = cases.errors(candidates.roots);
    // No case can part individuals with equal errors, so they contend as one.
    const groups = byRow(rows, eligiblePlaces(candidates));
    const contenders = groups.map(([first]) => rows[first]);
    const shuffle = new LazyShuffle(rows[0].length);
    const filter = new CaseFilter(groups.length);
    const thresholds = new Array<CaseThreshold | undefined>(rows[0].length);

    function nextThreshold(random: Random): CaseThreshold {
      const index = shuffle.deal(random);
      thresholds[index] ??= prepare(index);
      return thresholds[index];
    }

    function prepare(index: number): CaseThreshold {
      const errors = new Float64Array(contenders.length);
      for (let group = 0; group < errors.length; group++) errors[group] = contenders[group][index];
      return thresholdOf(errors, slackOf(errors, groups));
    }

    return (random) => {
      if (groups.length === 1) return random.pick(groups[0]);
      shuffle.gather();
      filter.open(nextThreshold(random));
      while (!filter.decided && !shuffle.empty) filter.sift(nextThreshold(random));
      return anyMember(groups, filter.remaining(), random);
    };
  };
  return Object.assign(selection, { needs: ["cases"] as const });
}

/** Every individual of the remaining groups is as likely as any other. */
function anyMember(groups: Groups, remaining: readonly number[], random: Random): number {
  let drawn = random.int(remaining.reduce((count, group) => count + groups[group].length, 0));
  let index = 0;
  while (drawn >= groups[remaining[index]].length) drawn -= groups[remaining[index++]].length;
  return groups[remaining[index]][drawn];
}

/** Over the individuals whose error is finite. */
function medianAbsoluteDeviation(errors: Float64Array, groups: Groups): number {
  const everyone = new Float64Array(groups.reduce((count, members) => count + members.length, 0));
  let count = 0;
  for (let group = 0; group < errors.length; group++) {
    if (!Number.isFinite(errors[group])) continue;
    for (let left = groups[group].length; left > 0; left--) everyone[count++] = errors[group];
  }
  if (count === 0) return 0;
  const finite = everyone.subarray(0, count);
  const centre = median(finite);
  for (let index = 0; index < count; index++) finite[index] = Math.abs(finite[index] - centre);
  return median(finite);
}

/** Spector's lexicase: takes the cases in random order, and at each keeps only the best of those still in. */
export const lexicase = definePart({
  role: "selection",
  name: "lexicase",
  description: "The best on each case in turn, in a random order",
  create: () => lexicaseWith(() => 0),
});

/**
 * La Cava et al.'s lexicase for real-valued errors: at each case it keeps those within `epsilon` of the best still in.
 * By default that is the median absolute deviation of all the candidates' errors on the case.
 */
export const epsilonLexicase = definePart({
  role: "selection",
  name: "epsilonLexicase",
  description: "Lexicase that forgives small differences in error",
  schema: z.strictObject({ epsilon: numberBetween(0, 1e300).optional() }),
  create: ({ epsilon }) => lexicaseWith(epsilon === undefined ? medianAbsoluteDeviation : () => epsilon),
});

const wholeOrDeviation: Slack = (errors, groups) => {
  for (let group = 0; group < errors.length; group++)
    if (errors[group] > Math.floor(errors[group])) return medianAbsoluteDeviation(errors, groups);
  return 0;
};

/** Lexicase on each case whose errors are whole numbers, and ε-lexicase on the others. */
export const adaptiveLexicase = definePart({
  role: "selection",
  name: "adaptiveLexicase",
  description: "Lexicase that forgives small differences only in errors that are fractions",
  schema: z.strictObject({
    /** For very many cases: it reads only a `restartingBreeder`'s sample, and without one holds tournaments of 3. */
    sampled: z.boolean({ error: "must be true or false" }).default(false),
  }),
  create({ sampled }): Selection {
    const onAll = lexicaseWith(wholeOrDeviation);
    const onSample: Selection = (candidates, context) =>
      context.sample
        ? onAll(candidates, { ...context, cases: context.sample })
        : (random) => tournamentWinner(candidates.fitness, 3, random);
    return sampled ? Object.assign(onSample, { readsSample: true }) : onAll;
  },
});
