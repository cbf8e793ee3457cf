import { randomInt } from "node:crypto";
import { OptionError } from "../core/input-error.ts";
import { parseOptions } from "../core/options.ts";
import type { Problem } from "../core/problem.ts";
import { Panel } from "../metrics/panel.ts";
import { refuseHugeFounders } from "./breeding-options.ts";
import { type DemePlan, planDemes } from "./demes.ts";
import { type Experiment, experimentSchema } from "./experiment.ts";
import { createRouter, type Routes } from "./migration/topology.ts";
import type { Migration, Model } from "./models.ts";
import { PRESETS } from "./presets.ts";

/** An experiment, checked and worked out. Every host of a run derives the same plan from the same `experiment`. */
export interface Plan {
  /** What was asked for, with the seed, model, population and length filled in. */
  readonly experiment: Experiment;
  readonly problem: Problem;
  readonly model: Model;
  readonly seed: number;
  readonly population: number;
  readonly generations: number;
  readonly earlyStop: boolean;
  readonly logBase: number;
  readonly demes: readonly DemePlan[];
  readonly panel: Panel;
  readonly migration?: Migration & { routes(epoch: number): Routes };
}

export function drawSeed(): number {
  return randomInt(2 ** 31);
}

export function planOf(given: Experiment): Plan {
  const experiment = parseOptions("evolve", experimentSchema, given);
  const preset = PRESETS[experiment.preset];
  const { problem, earlyStop, measures, seed = drawSeed() } = experiment;
  const { model = preset.model, generations = preset.generations, logBase = preset.logBase } = experiment;
  const demes = planDemes(model, experiment, { population: preset.population(problem), breeding: preset.breeding });
  const population = demes.reduce((sum, { size }) => sum + size, 0);
  for (const { breeding } of demes) refuseHugeFounders(breeding, problem.primitives, population);

  for (const [index, { name, needs }] of measures.entries()) {
    if (measures.findIndex((other) => other.name === name) < index)
      throw new OptionError("evolve", "measures", `lists ${name} twice`);
    if (needs?.includes("neighbors") && !demes.some(({ grid }) => grid)) {
      throw new OptionError("evolve", "measures", `lists ${name}, which needs the cellular model`);
    }
  }

  const migration =
    model.kind === "islands"
      ? { ...model.migration, routes: createRouter(model.topology, demes.length, seed) }
      : undefined;
  // Most faults of a topology show in its first epoch, and are better refused before any work is done.
  migration?.routes(0);

  const settled = { model, seed, population, generations, logBase };
  return {
    ...settled,
    experiment: { ...experiment, ...settled },
    problem,
    earlyStop,
    demes,
    panel: new Panel(measures),
    migration,
  };
}
