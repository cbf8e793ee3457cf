// Does the migration rate matter? A study crosses problems, models and any setting, and writes a report.
//   skerry study examples/sweep-study.ts
import { checkLower, defineStudy, islands, panmictic, parity, phenotypicEntropy } from "skerry";

export default defineStudy({
  title: "Migration on even-4-parity",
  settings: {
    preset: "folino",
    problem: parity({ bits: 4 }),
    population: 200,
    generations: 20,
    measures: [phenotypicEntropy()],
  },
  // The panmictic model has no migration, so this makes three groups.
  vary: { model: [panmictic(), islands({ migration: { every: 2 } })], "model.migration.rate": [0.02, 0.5] },
  runs: 12,
  async review(findings) {
    const entropyAt = (rate: number): Promise<number[]> =>
      findings.sample({ "model.migration.rate": rate }, (run) => run.at("phenotypicEntropy"));
    const check = checkLower("the last generation", await entropyAt(0.5), await entropyAt(0.02));
    return { claims: [{ statement: "Heavy migration costs diversity.", checks: [check] }] };
  },
});
