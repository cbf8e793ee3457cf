import type { Experiment } from "../../actors/experiment.ts";
import { PRESET_NAMES, PRESETS, type PresetName } from "../../actors/presets.ts";
import { fittest, type Selection, tournament } from "../../core/selection.ts";
import type { ExperimentFlags } from "../usage/experiment.ts";
import { choose, chooseName, given, overridden, refuseFlags } from "./choices.ts";
import { measuresNamed } from "./measures.ts";
import { modelFrom } from "./model.ts";
import { experimentNamed } from "./problem.ts";

/** The experiment that the argument names, with the flags laid over it. */
export async function experimentFrom(argument: string, flags: ExperimentFlags): Promise<Experiment> {
  const own = await experimentNamed(argument, flags);
  const preset = given(flags.preset ?? own.preset, (name) => chooseName("preset", name, PRESET_NAMES));
  const model = modelFrom(flags, own.model);
  return overridden(own, {
    preset,
    model,
    measures: flags.measures || !own.measures ? measuresNamed(flags.measures ?? ["papers"], model) : undefined,
    population: flags.population,
    generations: flags.generations,
    seed: flags.seed,
    earlyStop: flags.earlyStop ? undefined : false,
    selection: selectionFrom(flags, preset),
    crossoverRate: flags.crossover,
    mutationRate: flags.mutation,
    elite: flags.elite,
    maxDepth: flags.maxDepth,
    maxSize: flags.maxSize,
    initialDepth: flags.initialDepth,
  });
}

function selectionFrom(flags: ExperimentFlags, preset: PresetName = "folino"): Selection | undefined {
  const sized = given(flags.tournament, (size) => tournament({ size }));
  const byTournament = sized ?? PRESETS[preset].breeding.selection;
  const named = given(flags.selection, (name) =>
    choose("selection", name, { tournament: byTournament, fittest: fittest() }),
  );
  if (named && named !== byTournament) refuseFlags(flags, ["tournament"], "is only for --selection tournament");
  return named ?? sized;
}
