import type { Breeding } from "../../core/population/breeding.ts";
import type { Problem } from "../../core/problem.ts";
import { HARD_LIMITS } from "../../core/program/limits.ts";
import { tournament } from "../../core/selection/tournament.ts";
import { subtreeCrossover } from "../../core/variation/crossovers/subtree.ts";
import { subtreeMutation } from "../../core/variation/mutations/subtree.ts";
import { autoBreeding, autoGenerations, autoIslands, autoModel, autoPopulation, GENERATIONS } from "./auto.ts";
import type { DemeDefaults } from "./demes.ts";
import { islands, type Model, panmictic } from "./models.ts";

export const PRESET_NAMES = ["auto", "folino", "burke"] as const;
export type PresetName = (typeof PRESET_NAMES)[number];

type Adapted = Pick<Preset, "model" | "generations"> & Omit<DemeDefaults, "population">;

export interface Preset {
  readonly model: Model;
  population(problem: Problem): number;
  readonly generations: number;
  readonly logBase: number;
  readonly breeding: Breeding;
  readonly shrink: boolean;
  /** What it does otherwise for one problem, and for the population that was asked for. */
  adapt?(problem: Problem, seed: number, population?: number): Adapted;
}

const kozaOperators = {
  crossover: subtreeCrossover(),
  mutation: subtreeMutation(),
  maxSize: HARD_LIMITS.maxSize,
  initialPrograms: [],
};

/** The default search, and the settings of the two papers: Folino et al. (2003) and Burke et al. (2002). */
export const PRESETS: Readonly<Record<PresetName, Preset>> = {
  auto: {
    model: islands(),
    population: autoPopulation,
    generations: GENERATIONS.withGoal,
    logBase: Math.E,
    breeding: autoBreeding(),
    shrink: true,
    adapt: (problem, seed, population) => ({
      model: autoModel(problem, population),
      generations: autoGenerations(problem, seed),
      breeding: autoBreeding(problem),
      islands: autoIslands(problem, seed),
    }),
  },
  folino: {
    model: islands(),
    population: (problem) => problem.population ?? 500,
    generations: 200,
    logBase: Math.E,
    shrink: false,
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
    shrink: false,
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
