import { definePart } from "../../core/parts/part.ts";
import { type EkartNemethOptions, ekartNemethOptions, originDistances } from "../../core/program/distances.ts";
import { type Census, defineMeasure } from "../measure.ts";
import { deviation, entropy, mergeTallies, type Tally, tallyInPlace } from "./tally.ts";

const summarizers = new Map<string, (census: Census) => Tally>();

/** One function for equal options, so that the entropy and the deviation share their tally. */
function byOriginDistance(options: EkartNemethOptions): (census: Census) => Tally {
  const key = JSON.stringify(options);
  const summarize =
    summarizers.get(key) ?? (({ forest, roots }) => tallyInPlace(originDistances(forest, roots, options)));
  summarizers.set(key, summarize);
  return summarize;
}

/** Folino et al.'s entropy over the classes of equal distance to the empty tree. */
export const genotypicEntropy = definePart({
  role: "measure",
  name: "genotypicEntropy",
  description: "Entropy of the programs' distance from the empty tree",
  schema: ekartNemethOptions,
  create: (options) =>
    defineMeasure({
      name: "genotypicEntropy",
      meaning: "How evenly the programs spread over distances from the empty tree",
      summarize: byOriginDistance(options),
      merge: mergeTallies,
      value: entropy,
    }),
});

export const genotypicSd = definePart({
  role: "measure",
  name: "genotypicSd",
  description: "Deviation of the programs' distance from the empty tree",
  schema: ekartNemethOptions,
  create: (options) =>
    defineMeasure({
      name: "genotypicSd",
      meaning: "How widely the programs' distance from the empty tree varies",
      summarize: byOriginDistance(options),
      merge: mergeTallies,
      value: deviation,
    }),
});
