// Every built-in part. Whatever is listed here is exported by the package and can be rebuilt by its workers.

export {
  replaceMostSimilar,
  replaceRandom,
  replaceWorst,
  sendBest,
  sendByTournament,
  sendMostDistant,
  sendRandom,
} from "./actors/migration/policies.ts";
export { whenBelow, whenFalling } from "./actors/migration/rules.ts";
export {
  complete,
  edgeList,
  hypercube,
  nested,
  randomTopology,
  ring,
  smallWorld,
  star,
  torus,
  twoWayRing,
  union,
} from "./actors/migration/topologies.ts";
export { depthWeightedDistance, ekartNemethDistance, overlapDistance } from "./core/distances.ts";
export * from "./core/methods/parts.ts";
export * from "./core/operators/parts.ts";
export { direct, greedy, probabilistic } from "./core/replacement.ts";
export { fittest, tournament } from "./core/selection.ts";
export { subtreeCrossover, subtreeMutation } from "./core/variation.ts";
export { editDistance1, editDistance2 } from "./metrics/edit-distance.ts";
export { genotypicEntropy, genotypicSd } from "./metrics/genotypic.ts";
export { phenotypes, phenotypicEntropy, phenotypicSd } from "./metrics/phenotypic.ts";
export * from "./metrics/streams/parts.ts";
export { genotypes, pseudoIsomorphs } from "./metrics/structural.ts";
export * from "./metrics/survey/parts.ts";
export { genotypicTransitions, phenotypicTransitions } from "./metrics/transitions.ts";
export { ant } from "./problems/ant/ant.ts";
export { multiplexer } from "./problems/boolean/multiplexer.ts";
export { parity } from "./problems/boolean/parity.ts";
export { koza1 } from "./problems/regression/koza1.ts";
export { quartic } from "./problems/regression/quartic.ts";
export { regression } from "./problems/regression/regression.ts";
export * from "./studies/fit/parts.ts";
