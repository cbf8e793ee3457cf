import type { Experiment } from "../../actors/experiment/experiment.ts";
import { islands } from "../../actors/experiment/models.ts";
import { ring } from "../../core/migration/topologies.ts";
import { definePart } from "../../core/parts/part.ts";
import { nsga2 } from "../../core/selection/nsga2.ts";
import { subtreeCrossover } from "../../core/variation/crossovers/subtree.ts";
import { mixedCrossover, mixedMutation } from "../../core/variation/mixes.ts";
import { pointMutation } from "../../core/variation/mutations/point.ts";
import { hoistMutation, shrinkMutation } from "../../core/variation/mutations/pruning.ts";
import { subtreeMutation } from "../../core/variation/mutations/subtree.ts";
import type { Mutation } from "../../core/variation/variation.ts";
import type { StopRule } from "../../metrics/observers/stop-rule.ts";
import { formulaSearch, type SearchedTable } from "./problem.ts";
import { insertMutation, knownFormulaMutation, newTermMutation, termCrossover, termMutation } from "./variation.ts";

/** The first exact formula is seldom the shortest, so the search goes on for this many generations. */
const GENERATIONS_TO_SHORTEN = 30;

/** Ends a search a while after its first exact formula. */
export const stopOnceShortened = definePart({
  role: "stop rule",
  name: "stopOnceShortened",
  description: "Ends a search a while after its first exact formula",
  create: (): StopRule<number> => ({
    name: "shortened",
    update: (_, { best, generation, improvedAt }) => (best === 0 ? generation - improvedAt : 0),
    met: (sinceExact) => sinceExact >= GENERATIONS_TO_SHORTEN,
  }),
});

/**
 * The settings of `fit`'s search, which were chosen by measuring.
 * @param known Programs to build on.
 */
export function searchFor(table: SearchedTable, known: readonly string[]): Experiment<never> {
  const { maxSize } = table;
  const insertion = insertMutation();
  const inTerm = (mutation: Mutation): Mutation => termMutation({ mutation, keep: 0.3 });
  return {
    problem: formulaSearch(table),
    preset: "folino",
    model: islands({ count: 4, topology: ring(), migration: { every: 20, rate: 0.05 } }),
    population: 200,
    selection: nsga2(),
    initialDepth: [2, 4],
    // A child may be too large at first: tuning then drops its weakest terms.
    maxSize: 2 * maxSize + 10,
    maxDepth: 2 * maxSize + 10,
    crossoverRate: 0.2,
    mutationRate: 0.8,
    crossover: mixedCrossover([
      { operator: termCrossover(), weight: 1 },
      { operator: subtreeCrossover(), weight: 1 },
    ]),
    mutation: mixedMutation([
      { operator: inTerm(insertion), weight: 8 },
      { operator: insertion, weight: 2 },
      { operator: newTermMutation(), weight: 3 },
      { operator: inTerm(pointMutation()), weight: 2 },
      { operator: inTerm(hoistMutation()), weight: 3 },
      { operator: inTerm(shrinkMutation()), weight: 1 },
      { operator: inTerm(subtreeMutation({ depth: 2 })), weight: 1 },
      ...(known.length > 0 ? [{ operator: knownFormulaMutation({ programs: known }), weight: 0.4 }] : []),
    ]),
    earlyStop: false,
    stop: [stopOnceShortened()],
    front: true,
  };
}
