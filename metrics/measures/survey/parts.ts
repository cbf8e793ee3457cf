export { casesSolved } from "./cases-solved.ts";
export { behaviorCorrelation, frequencyCorrelation } from "./correlation.ts";
export { freeEnergy } from "./free-energy.ts";
export { isomorphs } from "./isomorphs.ts";
export { nodeTags, rootAncestors } from "./lineage.ts";
export { pairwiseDistance } from "./pairwise-distance.ts";
export { schemaMatches } from "./schema.ts";
export { commonestSubtreeShare, subtreeVariety } from "./subtrees.ts";
export { variety } from "./variety.ts";
