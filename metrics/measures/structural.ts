import { HARD_LIMITS } from "../../core/program/limits.ts";
import { builtInMeasure } from "./built-in.ts";
import { hashSetOf, hashSetSize, mergeHashSets } from "./hash-set.ts";
import { distinct, mergeTallies, tallyBy } from "./tally.ts";

export const genotypes = builtInMeasure({
  name: "genotypes",
  meaning: "How many different programs there are",
  summarize: ({ forest, roots }) => hashSetOf(forest, roots),
  merge: mergeHashSets,
  value: hashSetSize,
});

const { maxSize, maxDepth } = HARD_LIMITS;

/** Burke et al.'s distinct (terminals, functions, depth) triples. The limits let one number hold a triple exactly. */
export const pseudoIsomorphs = builtInMeasure({
  name: "pseudoIsomorphs",
  meaning: "How many different shapes there are, judged by terminals, functions and depth",
  summarize: ({ forest, roots }) =>
    tallyBy(
      roots,
      (root) => (forest.size(root) * maxSize + forest.functionCount(root)) * maxDepth + forest.depth(root),
    ),
  merge: mergeTallies,
  value: distinct,
});
