// The demo behind `npm start`: the papers' three population models learn the Santa Fe trail, then the default search does.
import {
  ant,
  cellular,
  type Experiment,
  evolve,
  genotypes,
  indented,
  islands,
  panmictic,
  phenotypicEntropy,
  type Result,
} from "skerry";

const SEEDS = Array.from({ length: Number(process.env.RUNS ?? 5) }, (_, index) => index + 1);
const PELLETS = 89;

const papers = { preset: "folino", generations: 50 } as const;
const SETTINGS: Record<string, Partial<Experiment>> = {
  "folino, panmictic": { ...papers, model: panmictic() },
  "folino, islands": { ...papers, model: islands() },
  "folino, cellular": { ...papers, model: cellular() },
  auto: {},
};

const row = (label: string, ...cells: string[]): void =>
  console.log(label.padEnd(17), ...cells.map((cell) => cell.padStart(9)));

console.log(`Ants on the Santa Fe trail: ${PELLETS} pellets, 400 steps, the means of ${SEEDS.length} runs.`);
console.log(`Under folino a run has ${papers.generations} generations of 1,000 ants. Under auto it ends by itself.\n`);
row("", "runs", "pellets", "nodes of", "distinct", "fitness", "");
row("", "solved", "missed", "the best", "programs", "entropy", "seconds");

const all: Result[] = [];
for (const [name, settings] of Object.entries(SETTINGS)) {
  const results: Result[] = [];
  for (const seed of SEEDS) {
    const measures = [genotypes(), phenotypicEntropy()];
    results.push(await evolve({ problem: ant(), ...settings, measures, seed, threads: 1 }).result);
  }
  const mean = (figure: (result: Result) => number, digits: number): string =>
    (results.reduce((sum, result) => sum + figure(result), 0) / results.length).toFixed(digits);
  row(
    name,
    `${results.filter(({ solved }) => solved).length} of ${results.length}`,
    mean(({ best }) => best.fitness, 1),
    mean(({ best }) => best.program.size, 0),
    mean(({ measures }) => measures.genotypes, 0),
    mean(({ measures }) => measures.phenotypicEntropy, 2),
    mean(({ seconds }) => seconds, 2),
  );
  all.push(...results);
}

const [{ fitness, program }] = all
  .map(({ best }) => best)
  .sort((a, b) => a.fitness - b.fitness || a.program.size - b.program.size);
console.log(`\nThe best ant eats ${PELLETS - fitness} of ${PELLETS} pellets, with a program of ${program.size} nodes:`);
console.log(indented(program));
console.log("\nWatch one live: npx skerry run ant --dashboard");
