import { type Experiment, experimentSchema } from "../../../actors/experiment/experiment.ts";
import { planOf } from "../../../actors/experiment/plan.ts";
import { PRESET_NAMES, PRESETS } from "../../../actors/experiment/presets.ts";
import type { Controller } from "../../../actors/steering/controller.ts";
import { defaultsOf } from "../../../core/parts/options.ts";
import { configurationOf } from "../../../core/parts/part.ts";
import { type Selection, usualTournamentSize } from "../../../core/selection/selection.ts";
import { mixedCrossover, mixedMutation, stopOnCollapse, stopOnStagnation, tournament } from "../../../parts.ts";
import { nameAmong, overridden, refuseFlags } from "./choices.ts";
import { blaming, flagGroup, type GivenIn, number, optionsFrom, pair, share, text, UnreadableValue } from "./flag.ts";
import { measureFlags, measureNamed, measuresFrom } from "./measures.ts";
import { modelFlags, modelFrom } from "./model.ts";
import { choicesOf, mixNamed, optionSchema, partNamed, partWithOptions } from "./parts.ts";

const usualPreset = experimentSchema.shape.preset.parse(undefined);
const usual = PRESETS[usualPreset];
const sizeOf = (selection: Selection): object => configurationOf(selection)?.options as object;

const runFlags = flagGroup({
  heading: `The run (defaults are the ${usualPreset} preset's)`,
  calls: ["evolve", "run"],
  defaults: { ...defaultsOf(experimentSchema), ...usual },
  flags: {
    preset: { ...nameAmong("preset", PRESET_NAMES), help: "supplies the settings that are left out" },
    population: { ...number, help: "individuals in all", default: "200 to 700, by the problem" },
    generations: { ...number, help: "generations after the initial one", default: "200 to 3000, by the problem" },
    evaluations: { ...number, help: "end after this many evaluations" },
    seconds: { ...number, help: "end after this many seconds" },
    seed: { ...number, help: "fixes the result", default: "drawn, and printed" },
    runs: { ...number, help: "repeat with the seeds n, n+1, …" },
    earlyStop: { negated: true, help: "go on after the problem is solved" },
    shrink: { negated: true, help: "leave the best program as it was found" },
  },
});

const breedingFlags = flagGroup({
  heading: "Breeding",
  calls: ["evolve"],
  defaults: { ...usual.breeding, ...sizeOf(usual.breeding.selection) },
  flags: {
    selection: {
      ...partNamed("selection"),
      ...text("<name>"),
      help: "one of these (on a grid, fittest unless given), with any options as in sharing:radius=2",
      default: "by the problem and the island",
    },
    tournament: { ...number, option: "size", help: "tournament size", default: "3, where there are tournaments" },
    crossover: { ...share, option: "crossoverRate", help: "crossover rate" },
    mutation: { ...share, option: "mutationRate", help: "mutation rate" },
    crossoverKind: {
      ...mixNamed("crossover", mixedCrossover),
      option: "crossover",
      help: "one, or a mix, of",
      default: "subtree, at a function 7 times in 10",
    },
    mutationKind: {
      ...mixNamed("mutation", mixedMutation),
      option: "mutation",
      help: "one, or a mix such as point:3,hoist, of",
      default: "a mix, by the problem",
    },
    elite: { ...number, help: "best individuals kept in each deme" },
    maxDepth: { ...number, help: "depth limit" },
    maxSize: { ...number, help: "limit on a program's nodes", default: "2000 on islands, else 200" },
    initialDepth: { ...pair("<a-b>", /^(\d+)(?:[-–](\d+))?$/, "2-6"), help: "depths of generation 0" },
  },
});

/** Each gives a stop rule. */
const stopFlags = flagGroup({
  heading: "Stop rules",
  flags: {
    stopStagnant: {
      placeholder: "<n>",
      read: (typed: string) => blaming("--stop-stagnant", () => stopOnStagnation({ generations: number.read(typed) })),
      help: "end after n generations without a new best",
    },
    stopCollapsed: {
      placeholder: "<measure[:share]>",
      read(typed: string) {
        const [name, part, ...rest] = typed.split(":");
        if (rest.length > 0) throw new UnreadableValue("It must look like genotypes:0.5.");
        const options = { measure: measureNamed(name), share: part === undefined ? undefined : share.read(part) };
        return blaming("the share in --stop-collapsed", () => stopOnCollapse(options));
      },
      help: "end when the measure falls to half of its peak, or to this share",
    },
  },
});

const steeringFlags = flagGroup({
  heading: "Steering",
  flags: {
    controllers: {
      placeholder: "<a+b>",
      read: (typed: string) => typed.split("+").map((one) => partNamed<Controller>("controller").read(one)),
      help: `any of ${Object.keys(choicesOf("controller")).join(", ")}, with options as in restart-on-stagnation:generations=10`,
    },
    replay: { ...text("<file>"), help: "send the commands in this --json log again, with its seed" },
  },
});

export const settingFlags = [runFlags, measureFlags, breedingFlags, ...modelFlags, stopFlags, steeringFlags] as const;
export type SettingFlags = GivenIn<typeof settingFlags>;

/** An experiment with the flags laid over it. The playground calls this too, so it must not need Node. */
export function withSettings(own: Experiment, flags: SettingFlags): Experiment {
  const { runs, ...settings } = optionsFrom(runFlags, flags);
  const { size, ...breeding } = optionsFrom(breedingFlags, flags);
  const experiment = overridden(own, {
    ...settings,
    ...breeding,
    model: modelFrom(flags, own.model),
    selection: selectionFrom(flags, PRESETS[flags.preset ?? own.preset ?? usualPreset].breeding.selection),
    controllers: flags.controllers && [...(own.controllers ?? []), ...flags.controllers],
    stop: [...(own.stop ?? []), ...Object.values(optionsFrom(stopFlags, flags))],
  });
  for (const operator of ["crossover", "mutation"] as const) {
    if (flags[`${operator}Kind`] === undefined) continue;
    const { demes } = planOf({ ...experiment, measures: [] });
    if (demes.every(({ breeding }) => breeding[`${operator}Rate`] === 0))
      refuseFlags(flags, [`${operator}Kind`], `needs a --${operator} rate above 0`);
  }
  return overridden(experiment, { measures: measuresFrom(flags, experiment) });
}

/** A method that holds tournaments of the usual size takes that of the preset's. */
function selectionFrom(flags: SettingFlags, presetTournament: Selection): Selection | undefined {
  const { tournament: size } = flags;
  const sized = size === undefined ? undefined : blaming("--tournament", () => tournament({ size }));
  if (flags.selection === undefined) return sized;
  const { name, create, options } = partWithOptions<Selection>("selection", "selection", flags.selection);
  const ownSize = optionSchema(create, "size");
  if (!ownSize) refuseFlags(flags, ["tournament"], `is not for ${name}, which holds no tournaments`);
  const model = sized ?? (ownSize === usualTournamentSize ? presetTournament : undefined);
  const selection = create({ ...(model && sizeOf(model)), ...options });
  if (selection.survival) refuseFlags(flags, ["elite"], `is not for ${name}, which decides itself who survives`);
  return selection;
}
