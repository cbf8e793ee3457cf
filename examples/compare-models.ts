// The demo behind `npm start`: one population, arranged in three ways, learns to walk the Santa Fe trail.
import { ant, cellular, evolve, genotypes, islands, panmictic, phenotypicEntropy, type Scored } from "skerry";

const SEEDS = [1, 2, 3, 4, 5];
const GENERATIONS = 50;
const PELLETS = 89;

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
const row = (label: string, ...cells: string[]): void =>
  console.log(label.padEnd(10), ...cells.map((cell) => cell.padStart(17)));

console.log(
  `1,000 ants on the Santa Fe trail: ${PELLETS} pellets, 400 steps, ${GENERATIONS} generations, ${SEEDS.length} runs a model.\n`,
);
row("model", "pellets missed", "distinct programs", "fitness entropy", "individuals/s");

const champions: Scored[] = [];
for (const model of [panmictic(), islands(), cellular()]) {
  const results = [];
  for (const seed of SEEDS) {
    const measures = [genotypes(), phenotypicEntropy()];
    results.push(
      await evolve({
        problem: ant(),
        preset: "folino",
        model,
        measures,
        generations: GENERATIONS,
        earlyStop: false,
        seed,
      }).result,
    );
  }
  champions.push(...results.map(({ best }) => best));
  row(
    model.kind,
    mean(results.map(({ best }) => best.fitness)).toFixed(1),
    mean(results.map(({ measures }) => measures.genotypes)).toFixed(0),
    mean(results.map(({ measures }) => measures.phenotypicEntropy)).toFixed(2),
    Math.round(mean(results.map(({ individuals, seconds }) => individuals / seconds))).toLocaleString("en"),
  );
}

const [{ fitness, program }] = champions.sort((a, b) => a.fitness - b.fitness || a.program.size - b.program.size);
const text = String(program);
console.log(`\nThe best ant eats ${PELLETS - fitness} of ${PELLETS} pellets, with a program of ${program.size} nodes:`);
console.log(text.length > 300 ? `${text.slice(0, 300)} …` : text);
console.log("\nWatch one live: npx skerry run ant --model cellular --dashboard");
