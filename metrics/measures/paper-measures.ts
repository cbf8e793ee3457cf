import { editDistance1, editDistance2 } from "./edit-distance.ts";
import { genotypicEntropy, genotypicSd } from "./genotypic.ts";
import { phenotypes, phenotypicEntropy, phenotypicSd } from "./phenotypic.ts";
import { genotypes, pseudoIsomorphs } from "./structural.ts";
import { genotypicTransitions, phenotypicTransitions } from "./transitions.ts";

const forAnyModel = [
  genotypes,
  phenotypes,
  pseudoIsomorphs,
  phenotypicEntropy,
  phenotypicSd,
  genotypicEntropy,
  genotypicSd,
  editDistance1,
  editDistance2,
];
const forGrids = [phenotypicTransitions, genotypicTransitions];

export const paperMeasureFactories = [...forAnyModel, ...forGrids];

/** The nine measures of Burke et al. and Folino et al. that hold for any model. */
export function paperMeasures(): ReturnType<(typeof forAnyModel)[number]>[] {
  return forAnyModel.map((create) => create());
}

/** Folino et al.'s two measures of a grid. */
export function gridMeasures(): ReturnType<(typeof forGrids)[number]>[] {
  return forGrids.map((create) => create());
}
