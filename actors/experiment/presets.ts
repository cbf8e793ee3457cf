import type { Breeding } from "../../core/population/breeding.ts";
import type { Problem } from "../../core/problem.ts";
import { HARD_LIMITS } from "../../core/program/limits.ts";
import { tournament } from "../../core/selection/tournament.ts";
import { subtreeCrossover } from "../../core/variation/crossovers/subtree.ts";
import { subtreeMutation } from "../../core/variation/mutations/subtree.ts";
import { islands, type Model, panmictic } from "./models.ts";

export const PRESET_NAMES = ["folino", "burke"] as const;
export type PresetName = (typeof PRESET_NAMES)[number];

export interface Preset {
  readonly model: Model;
  population(problem: Problem): number;
  readonly generations: number;
  readonly logBase: number;
  readonly breeding: Breeding;
}

const kozaOperators = {
  crossover: subtreeCrossover(),
  mutation: subtreeMutation(),
  maxSize: HARD_LIMITS.maxSize,
  initialPrograms: [],
};

/** The settings of the two papers: Folino et al. (2003) and Burke et al. (2002). */
export const PRESETS: Readonly<Record<PresetName, Preset>> = {
  folino: {
    model: islands(),
    population: (problem) => problem.population ?? 500,
    generations: 200,
    logBase: Math.E,
    breeding: {
      ...kozaOperators,
      initialDepth: [2, 6],
      maxDepth: 17,
      selection: tournament({ size: 10 }),
      crossoverRate: 0.95,
      mutationRate: 0.001,
      elite: 1,
    },
  },
  burke: {
    model: panmictic(),
    population: () => 500,
    generations: 50,
    logBase: 10,
    breeding: {
      ...kozaOperators,
      initialDepth: [2, 4],
      maxDepth: 10,
      selection: tournament({ size: 7 }),
      crossoverRate: 1,
      mutationRate: 0,
      elite: 0,
    },
  },
};
