// Koza's result: defined functions cut the computational effort of even-6-parity. It takes about four CPU minutes.

import * as skerry from "skerry";
import { evenParity } from "../../examples/defined-functions.ts";

const SETTINGS = {
  preset: "burke",
  population: 4000,
  generations: 50,
  maxDepth: 17,
  initialDepth: [2, 6],
  threads: 1,
} as const;
const CONFIDENCE = 0.99;

/** Koza's I(M, i, z): the individuals to process for a 99% chance of a solution, if this share of runs has one by then. */
function effort(share: number, generation: number): number {
  const runs = share >= CONFIDENCE ? 1 : Math.ceil(Math.log(1 - CONFIDENCE) / Math.log(1 - share));
  return SETTINGS.population * (generation + 1) * runs;
}

async function measure(problem: skerry.Problem, runs: number): Promise<Record<string, unknown>> {
  const start = process.cpuUsage();
  const results = [];
  for (let seed = 1; seed <= runs; seed++) {
    const { best, generation, individuals } = await skerry.evolve({ ...SETTINGS, problem, measures: [], seed }).result;
    results.push({ error: best.fitness, generation, individuals });
  }
  const { user, system } = process.cpuUsage(start);
  const solvedAt = results
    .filter(({ error }) => error === 0)
    .map(({ generation }) => generation)
    .sort((a, b) => a - b);
  const least = Math.min(...solvedAt.map((generation, earlier) => effort((earlier + 1) / runs, generation)));
  // With no success there is only a bound: the share that would give none in just 5% of such batches, by the last generation.
  const bound = effort(1 - 0.05 ** (1 / runs), SETTINGS.generations);
  return {
    solved: `${solvedAt.length} of ${runs}`,
    "median error": skerry.summarize(results.map(({ error }) => error)).quartiles.value,
    effort: solvedAt.length > 0 ? least : `over ${bound}`,
    "CPU s": Math.round((user + system) / 1e6),
    "µs an individual": Number(((user + system) / results.reduce((sum, run) => sum + run.individuals, 0)).toFixed(1)),
  };
}

console.log(`Even-6-parity from seed 1, with ${JSON.stringify(SETTINGS)}.`);
console.table({
  "two defined functions": await measure(evenParity({ adf0: { arity: 2 }, adf1: { arity: 3 } }), 30),
  // The built-in problem has the same primitives and cases, and is several times quicker to run.
  "one tree": await measure(skerry.parity({ bits: 6 }), 60),
});
