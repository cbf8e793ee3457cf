import type { Census } from "../measure.ts";
import { builtInMeasure } from "./built-in.ts";
import { deviation, distinct, entropy, mergeTallies, type Tally, tally } from "./tally.ts";

const byFitness = { summarize: ({ fitness }: Census): Tally => tally(fitness), merge: mergeTallies };

export const phenotypes = builtInMeasure({
  name: "phenotypes",
  meaning: "How many different fitness values there are",
  ...byFitness,
  value: distinct,
});

/** Rosca's entropy: −Σ p log p over the classes of equal fitness. */
export const phenotypicEntropy = builtInMeasure({
  name: "phenotypicEntropy",
  meaning: "How evenly the individuals spread over fitness values",
  ...byFitness,
  value: entropy,
});

export const phenotypicSd = builtInMeasure({
  name: "phenotypicSd",
  meaning: "How widely fitness varies",
  ...byFitness,
  value: deviation,
});
