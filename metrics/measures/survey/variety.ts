import { builtInMeasure } from "../built-in.ts";
import { hashSetSize, mergeHashSets, programsOf } from "../hash-set.ts";

/** Koza's variety, as Keijzer's ratio: genotypes / n. */
export const variety = builtInMeasure({
  name: "variety",
  meaning: "Different programs, as a share of the population",
  summarize: (census) => ({ programs: programsOf(census), individuals: census.roots.length }),
  merge: (a, b) => ({ programs: mergeHashSets(a.programs, b.programs), individuals: a.individuals + b.individuals }),
  value: ({ programs, individuals }) => hashSetSize(programs) / individuals,
});
