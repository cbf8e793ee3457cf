// Does the migration rate matter? A study crosses problems, models and any setting, and writes a report.
// The same `defineStudy({ … })`, as a module's default export, runs with `skerry study sweep.ts --out sweep`.
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { checkLower, defineStudy, islands, panmictic, parity, phenotypicEntropy, runStudy } from "skerry";

const study = defineStudy({
  title: "Migration on even-4-parity",
  settings: {
    problem: parity({ bits: 4 }),
    preset: "folino",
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

const { report, verdicts } = await runStudy(study, { out: await mkdtemp(join(tmpdir(), "skerry-sweep-")) });
for (const { statement, verdict } of verdicts) console.log(`${statement} Verdict: ${verdict}`);
console.log(`Report: ${report}`);
