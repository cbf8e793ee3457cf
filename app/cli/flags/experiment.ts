import type { Experiment } from "../../../actors/experiment/experiment.ts";
import { planOf } from "../../../actors/experiment/plan.ts";
import { PRESET_NAMES, PRESETS } from "../../../actors/experiment/presets.ts";
import type { ExperimentFlags } from "../usage/experiment.ts";
import { chooseName, given, overridden, refuseFlags } from "./choices.ts";
import { measuresFrom } from "./measures.ts";
import { modelFrom } from "./model.ts";
import { crossoverNamed, mutationNamed } from "./operators.ts";
import { experimentNamed } from "./problem.ts";
import { selectionFrom } from "./selection.ts";

/** The experiment that the argument names, with the flags laid over it. */
export async function experimentFrom(argument: string, flags: ExperimentFlags): Promise<Experiment> {
  const own = await experimentNamed(argument, flags);
  const preset = given(flags.preset ?? own.preset, (name) => chooseName("preset", name, PRESET_NAMES));
  const usual = PRESETS[preset ?? "folino"].breeding;
  const experiment = overridden(own, {
    preset,
    model: modelFrom(flags, own.model),
    population: flags.population,
    generations: flags.generations,
    seed: flags.seed,
    earlyStop: flags.earlyStop ? undefined : false,
    selection: selectionFrom(flags, usual.selection),
    crossover: given(flags.crossoverKind, crossoverNamed),
    mutation: given(flags.mutationKind, mutationNamed),
    crossoverRate: flags.crossover,
    mutationRate: flags.mutation,
    elite: flags.elite,
    maxDepth: flags.maxDepth,
    maxSize: flags.maxSize,
    initialDepth: flags.initialDepth,
  });
  for (const operator of ["crossover", "mutation"] as const) {
    if (flags[`${operator}Kind`] === undefined) continue;
    const { demes } = planOf({ ...experiment, measures: [] });
    if (demes.every(({ breeding }) => breeding[`${operator}Rate`] === 0))
      refuseFlags(flags, [`${operator}Kind`], `needs a --${operator} rate above 0`);
  }
  return overridden(experiment, { measures: measuresFrom(flags, experiment) });
}
