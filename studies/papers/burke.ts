import { tournament } from "../../core/selection/tournament.ts";
import { editDistance1, editDistance2 } from "../../metrics/measures/edit-distance.ts";
import { phenotypes, phenotypicEntropy } from "../../metrics/measures/phenotypic.ts";
import { genotypes, pseudoIsomorphs } from "../../metrics/measures/structural.ts";
import { ant } from "../../problems/ant/ant.ts";
import { parity } from "../../problems/boolean/parity.ts";
import { koza1 } from "../../problems/regression/koza1.ts";
import { defineStudy, type Study } from "../study.ts";
import { burkeClaims } from "./burke-claims.ts";
import { burkeFigures } from "./burke-figures.ts";
import { burkeTables } from "./burke-table.ts";

const oneToFifty = Array.from({ length: 50 }, (_, index) => index + 1);

export const burke: Study = defineStudy({
  title: "Burke et al. (2002), rerun",
  description:
    'The experiments of "Advanced Population Diversity Measures in Genetic Programming" by Burke, Gustafson, ' +
    "Kendall and Krasnogor. Lower fitness is better, so a negative correlation means that the more diverse runs did " +
    "better. A stepped experiment keeps one seed and varies a setting: its runs are no random sample, and its " +
    "intervals are only a guide.",
  settings: {
    preset: "burke",
    measures: [genotypes(), pseudoIsomorphs(), phenotypes(), phenotypicEntropy(), editDistance1(), editDistance2()],
  },
  vary: { problem: [ant(), parity({ bits: 5 }), koza1()] },
  variants: {
    random: {},
    "stepped-tournament": { steps: oneToFifty.map((size) => ({ selection: tournament({ size }) })) },
    // 1, 0.96, 0.94 … 0: the paper skips 0.98 to have 50.
    "stepped-recombination": {
      steps: oneToFifty.map((step) => ({ crossoverRate: step === 1 ? 1 : (50 - step) / 50 })),
    },
  },
  runs: 50,
  review: async (findings) => ({
    claims: await burkeClaims(findings),
    tables: await burkeTables(findings),
    figures: await burkeFigures(findings),
  }),
});
