import fc from "fast-check";
import { CaseCache } from "../core/evaluation/cases.ts";
import { createScorer } from "../core/evaluation/scorer.ts";
import { demeBreeder } from "../core/population/deme-breeder.ts";
import { Forest } from "../core/program/forest.ts";
import { tournament } from "../core/selection/tournament.ts";
import { subtreeCrossover } from "../core/variation/crossovers/subtree.ts";
import { subtreeMutation } from "../core/variation/mutations/subtree.ts";
import { programs } from "./kit/programs.ts";

export { seeds } from "./kit/verdict.ts";

const finite = fc.double({ noNaN: true, noDefaultInfinity: true });

/** The text of a program over the primitives, whose constants may be any finite number. */
export function programTexts(primitives, options = {}) {
  return programs(primitives, { constants: finite, ...options }).map(String);
}

export function breeding(overrides = {}) {
  return {
    initialDepth: [2, 6],
    initialPrograms: [],
    maxDepth: 17,
    maxSize: 1_000_000,
    selection: tournament({ size: 10 }),
    crossover: subtreeCrossover(),
    mutation: subtreeMutation(),
    crossoverRate: 0.95,
    mutationRate: 0.001,
    elite: 1,
    ...overrides,
  };
}

/** Each generation of one deme, bred without actors. A population is good until the next is asked for. */
export function* generationsOf(problem, { seed = 1, size = 100, generations = 20, compact = true, ...overrides } = {}) {
  const forest = new Forest(problem.primitives);
  const scorer = createScorer(problem, forest, seed);
  const cases = new CaseCache(problem, forest, seed);
  const breeder = demeBreeder({
    forest,
    seed,
    deme: 0,
    size,
    breeding: breeding(overrides),
    cases,
    refine: problem.refiner?.(forest, seed),
  });
  for (let generation = 0, offspring = breeder.seed(), population = null; ; ) {
    population = offspring.survivors(scorer(offspring.roots), population);
    yield population;
    if (++generation > generations) return;
    if (compact && forest.crowded) forest.compact([population.roots]);
    cases.nextGeneration();
    offspring = breeder.breed(population, generation);
  }
}
