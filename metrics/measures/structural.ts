import { scramble } from "../../core/random.ts";
import { builtInMeasure } from "./built-in.ts";
import { hashSetSize, mergeHashSets, programsOf, withoutRepeats } from "./hash-set.ts";

export const genotypes = builtInMeasure({
  name: "genotypes",
  meaning: "How many different programs there are",
  summarize: programsOf,
  merge: mergeHashSets,
  value: hashSetSize,
});

/** Burke et al.'s distinct (terminals, functions, depth) triples. */
export const pseudoIsomorphs = builtInMeasure({
  name: "pseudoIsomorphs",
  meaning: "How many different shapes there are, judged by terminals, functions and depth",
  summarize({ forest, roots }) {
    const triples = new Int32Array(2 * roots.length);
    for (let index = 0; index < roots.length; index++) {
      const root = roots[index];
      // The limits leave 20 bits to the functions, so no two triples are confused.
      triples[2 * index] = forest.functionCount(root) | (forest.depth(root) << 20);
      triples[2 * index + 1] = scramble(triples[2 * index]) ^ forest.size(root);
    }
    return withoutRepeats(triples);
  },
  merge: mergeHashSets,
  value: hashSetSize,
});
