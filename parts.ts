// The public built-in parts. Each is exported, can be built by workers, and is offered by its flag.

export { whenBelow, whenFalling } from "./actors/experiment/migration-rules.ts";
export * from "./actors/steering/controllers.ts";
export * from "./core/migration/policies.ts";
export * from "./core/migration/topologies.ts";
export { direct, greedy, probabilistic } from "./core/population/replacement.ts";
export { depthWeightedDistance, ekartNemethDistance, overlapDistance } from "./core/program/distances.ts";
export { guidedMutation } from "./core/search/guided-mutation.ts";
export { restartingBreeder } from "./core/search/restarting-breeder.ts";
export * from "./core/selection/parts.ts";
export * from "./core/variation/parts.ts";
export { editDistance1, editDistance2 } from "./metrics/measures/edit-distance.ts";
export { genotypicEntropy, genotypicSd } from "./metrics/measures/genotypic.ts";
export { coverage, qdScore } from "./metrics/measures/many-sided/archive.ts";
export { hypervolume } from "./metrics/measures/many-sided/hypervolume.ts";
export { phenotypes, phenotypicEntropy, phenotypicSd } from "./metrics/measures/phenotypic.ts";
export { genotypes, pseudoIsomorphs } from "./metrics/measures/structural.ts";
export * from "./metrics/measures/survey/parts.ts";
export { genotypicTransitions, phenotypicTransitions } from "./metrics/measures/transitions.ts";
export * from "./metrics/observers/parts.ts";
export { ant } from "./problems/ant/ant.ts";
export { multiplexer } from "./problems/boolean/multiplexer.ts";
export { parity } from "./problems/boolean/parity.ts";
export { koza1 } from "./problems/regression/koza1.ts";
export { quartic } from "./problems/regression/quartic.ts";
export { regression } from "./problems/regression/regression.ts";
