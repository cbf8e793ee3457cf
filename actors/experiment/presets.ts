import type { Breeding } from "../../core/population/breeding.ts";
import type { Problem } from "../../core/problem.ts";
import { HARD_LIMITS } from "../../core/program/limits.ts";
import { tournament } from "../../core/selection/tournament.ts";
import { subtreeCrossover } from "../../core/variation/crossovers/subtree.ts";
import { subtreeMutation } from "../../core/variation/mutations/subtree.ts";
import { type Asked, autoBreeding, autoSettings, type Settings } from "./auto.ts";
import { islands, type Model, panmictic } from "./models.ts";

export const PRESET_NAMES = ["auto", "folino", "burke"] as const;
export type PresetName = (typeof PRESET_NAMES)[number];

export interface Preset {
  /** What flags and a study's factors change. */
  readonly model: Model;
  readonly breeding: Breeding;
  readonly logBase: number;
  readonly shrink: boolean;
  /** For one problem. They may take the place of the model and the breeding above. */
  settings(
    problem: Problem,
    seed: number,
    asked: Asked,
  ): Pick<Settings, "population" | "generations"> & Partial<Settings>;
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
    logBase: Math.E,
    breeding: autoBreeding(),
    shrink: true,
    settings: autoSettings,
  },
  folino: {
    model: islands(),
    settings: ({ population = 500 }) => ({ population, generations: 200 }),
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
    settings: () => ({ population: 500, generations: 50 }),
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
