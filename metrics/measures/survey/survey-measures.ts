import * as parts from "./parts.ts";

const factories = [
  parts.variety,
  parts.subtreeVariety,
  parts.commonestSubtreeShare,
  parts.isomorphs,
  parts.rootAncestors,
  parts.nodeTags,
  parts.pairwiseDistance,
  parts.behaviorCorrelation,
  parts.frequencyCorrelation,
  parts.freeEnergy,
  parts.casesSolved,
];

/** The other measures that Burke et al. survey, but for `schemaMatches`, which needs a pattern. Two need cases. */
export function surveyMeasures(): ReturnType<(typeof factories)[number]>[] {
  return factories.map((create) => create());
}
