import { InputError, OptionError } from "../../core/input-error.ts";
import type { AnyPartFactory } from "../../core/parts/part.ts";
import { configurationOf } from "../../core/parts/part.ts";
import { contentsOf, isData, isLeaf } from "../../core/parts/plain-data.ts";
import { subtreesOf } from "../../core/problem.ts";
import { Forest } from "../../core/program/forest.ts";
import { guidedMutation } from "../../core/search/guided-mutation.ts";
import { restartingBreeder } from "../../core/search/restarting-breeder.ts";
import { type BreedingOptions, breedingFields } from "./breeding-options.ts";
import type { DemePlan } from "./demes.ts";
import type { Experiment } from "./experiment.ts";
import { isMapElites } from "./map-elites.ts";
import type { Islands } from "./models.ts";
import { type Plan, planOf } from "./plan.ts";
import type { UserModule } from "./user-module.ts";

type Name = keyof BreedingOptions;

/** For each setting that an experiment gives, by its path: why it has no effect, or undefined if it has one. */
type Verdicts = Map<string, string | undefined>;

/** Why a deme that has a setting makes no use of it. */
const IDLE: Partial<Record<Name, (deme: DemePlan, plan: Plan) => string | false>> = {
  crossover: ({ breeding }) => breeding.crossoverRate === 0 && "needs a crossoverRate above 0",
  mutation: (deme, plan) =>
    deme.breeding.mutationRate === 0 ? "needs a mutationRate above 0" : unguidedCause(deme, plan),
  selection: ({ breeding, grid, custom }) =>
    (isMapElites(custom) && "has no effect, as MAP-Elites draws its parents uniformly") ||
    (grid !== undefined &&
      breeding.crossoverRate === 0 &&
      "only picks mates on a grid, so needs a crossoverRate above 0"),
  elite: ({ breeding: { elite, selection }, custom }) =>
    elite > 0 &&
    (isMapElites(custom)
      ? "has no effect, as MAP-Elites keeps the best of every cell"
      : selection.survival !== undefined && "has no effect, as the selection decides itself who survives"),
};

/** Why a deme's `guidedMutation` would only ever be its `otherwise`. A user's own breeder may wrap a restarting one. */
function unguidedCause({ breeding, custom }: DemePlan, { problem, seed }: Plan): string | false {
  if (!holdsPartOf(guidedMutation, breeding.mutation)) return false;
  if (!subtreesOf(problem, new Forest(problem.primitives), seed))
    return `is guided by the values of subtrees, which ${problem.name} does not give`;
  if (custom && !isData(custom.breeder)) return false;
  const { factory, options } = configurationOf(Object(custom?.breeder)) ?? {};
  return (
    !(factory === restartingBreeder && Object(options).follow && !breeding.selection.survival) &&
    "is guided only under a restartingBreeder that follows subtrees, with a selection that leaves survival to it"
  );
}

function holdsPartOf(factory: AnyPartFactory, value: unknown): boolean {
  if (isLeaf(value)) return false;
  const part = value as object;
  return (
    configurationOf(part)?.factory === factory || (contentsOf(part) ?? []).some((inner) => holdsPartOf(factory, inner))
  );
}

/** Why a deme makes no use of one of its settings, if it makes none. */
export function idleCause(name: Name, deme: DemePlan, plan: Plan): string | undefined {
  return IDLE[name]?.(deme, plan) || undefined;
}

/**
 * Refuses a setting that none of the plans uses: those of a study, or that of one new run. A run that is resumed is
 * not asked, nor a setting that is used in its module and that the caller's own settings have switched off.
 */
export function refuseUnusedSettings(call: string, plans: readonly Plan[], module?: UserModule): void {
  const all = plans.map(verdictsOn);
  const usedIn = (verdicts: Verdicts, path: string): boolean => verdicts.has(path) && !verdicts.get(path);
  for (const [path, complaint] of new Map(all.flatMap((verdicts) => [...verdicts]))) {
    if (!complaint || all.some((verdicts) => usedIn(verdicts, path))) continue;
    if (!usedIn(verdictsOnModule(module), path)) throw new OptionError(call, path, complaint);
  }
}

function verdictsOnModule(module: UserModule | undefined): Verdicts {
  try {
    return module ? verdictsOn(planOf(module.exported as Experiment)) : new Map();
  } catch (error) {
    if (error instanceof InputError) return new Map();
    throw error;
  }
}

function verdictsOn(plan: Plan): Verdicts {
  const { experiment, model, demes, problem } = plan;
  const islands = model.kind === "islands" ? model : undefined;
  const verdicts: Verdicts = new Map(islands && migrationVerdicts(islands, demes.length));
  if (problem.cacheUnused) {
    verdicts.set(
      "problem.cacheMegabytes",
      "has no effect under simulate or with a lazy function, which keep no values",
    );
  }
  for (const [index, deme] of demes.entries()) {
    const layers: [string, Partial<Record<Name, unknown>> | undefined][] = [
      [`model.demes.${index}.`, islands?.demes?.[index]],
      ["model.each.", islands?.each],
      ["", experiment],
    ];
    for (const name of Object.keys(breedingFields) as Name[]) {
      const paths = layers.filter(([, layer]) => layer?.[name] !== undefined).map(([prefix]) => prefix + name);
      for (const [place, path] of paths.entries()) {
        if (place === 0 && (verdicts.get(path) || !verdicts.has(path))) {
          verdicts.set(path, idleCause(name, deme, plan));
        } else if (!verdicts.has(path)) verdicts.set(path, "has no effect, as every island has its own");
      }
    }
  }
  return verdicts;
}

/** The interval and the topology may stay, so that a rate of 0 gives the same islands in isolation. */
function migrationVerdicts({ migration }: Islands, count: number): [string, string | undefined][] {
  const complaint =
    count === 1 ? "needs at least 2 islands" : migration.rate === 0 ? "needs a migration rate above 0" : undefined;
  const chosen = {
    send: configurationOf(migration.send)?.kind !== "sendBest",
    replace: configurationOf(migration.replace)?.kind !== "replaceWorst",
    when: migration.when !== undefined,
    lag: migration.lag > 0,
  };
  return Object.entries(chosen).flatMap(([name, isChosen]) =>
    isChosen ? [[`model.migration.${name}`, complaint]] : [],
  );
}
