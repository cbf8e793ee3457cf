import { cellular, islands, panmictic } from "../../actors/experiment/models.ts";
import { direct, greedy } from "../../core/population/replacement.ts";
import { genotypicEntropy, genotypicSd } from "../../metrics/measures/genotypic.ts";
import { phenotypicEntropy, phenotypicSd } from "../../metrics/measures/phenotypic.ts";
import { genotypicTransitions, phenotypicTransitions } from "../../metrics/measures/transitions.ts";
import { ant } from "../../problems/ant/ant.ts";
import { parity } from "../../problems/boolean/parity.ts";
import { quartic } from "../../problems/regression/quartic.ts";
import { curveFigure } from "../report/figures.ts";
import { defineStudy, type Study } from "../study.ts";
import { folinoClaims } from "./folino-claims.ts";

/** In the order of the paper's six figures. */
const measures = [
  phenotypicEntropy(),
  phenotypicTransitions(),
  phenotypicSd(),
  genotypicEntropy(),
  genotypicSd(),
  genotypicTransitions(),
];

export const folino: Study = defineStudy({
  title: "Folino et al. (2003), rerun",
  description:
    'The experiments of "Diversity Analysis in Cellular and Multipopulation Genetic Programming" by Folino, Pizzuti, ' +
    "Spezzano, Vanneschi and Tomassini. The paper does not say which replacement policy its grid used, so each " +
    "claim about the grid is tested under both direct and greedy. Lower fitness is better.",
  settings: { preset: "folino", earlyStop: false, measures },
  vary: {
    problem: [ant(), parity({ bits: 4 }), quartic()],
    model: {
      panmictic: panmictic(),
      islands: islands(),
      "cellular-direct": cellular({ replacement: direct() }),
      "cellular-greedy": cellular({ replacement: greedy() }),
    },
  },
  runs: 100,
  async review(findings) {
    const figures = measures.map(({ name }, place) =>
      curveFigure(findings, name, { title: `Figure ${place + 1}: ${name}` }),
    );
    return { figures: await Promise.all(figures), claims: await folinoClaims(findings) };
  },
});
