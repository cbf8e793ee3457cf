import type { Experiment } from "../../../actors/experiment/experiment.ts";
import { MAX_GENERATIONS } from "../../../actors/experiment/models.ts";
import { type Plan, planOf } from "../../../actors/experiment/plan.ts";
import { refuseUnusedSettings } from "../../../actors/experiment/unused-settings.ts";
import { InputError } from "../../../core/input-error.ts";
import { configurationOf } from "../../../core/parts/part.ts";
import type { Problem } from "../../../core/problem.ts";
import { withSettings } from "../../cli/flags/experiment.ts";
import { commandLine } from "../../cli/flags/flag.ts";
import { flagsFrom, inEffect, type Refusal, refusalOf, type Settings, wordsFor } from "./field.ts";
import { RUN_FIELDS, RUN_GROUPS } from "./run-fields.ts";

/** The experiment that `skerry run` makes of these flags. */
export function experimentOf(settings: Settings): Experiment {
  const { problem, steps, ...flags } = flagsFrom(RUN_FIELDS, settings);
  return withSettings({ problem: (problem as (options: object) => Problem)({ steps }) }, flags);
}

export function runCommandLine(settings: Settings): string {
  const [, problem, ...flags] = wordsFor(RUN_FIELDS, settings);
  return commandLine(["run", problem, ...flags]);
}

/** What `evolve` would plan, or why it would refuse. */
export function check(settings: Settings): { plan?: Plan; refusal?: Refusal } {
  const outcome = attempt(settings);
  if (!(outcome instanceof InputError)) return { plan: outcome };
  const { field, message } = refusalOf(outcome, RUN_FIELDS, RUN_GROUPS);
  // A message that names no flag belongs to the most particular setting without which all is well.
  const isCulprit = (name: string): boolean =>
    name !== "problem" && !(attempt({ ...settings, [name]: "" }) instanceof InputError);
  const set = inEffect(RUN_FIELDS, settings);
  return {
    refusal: { field: field && field in set ? field : (Object.keys(set).findLast(isCulprit) ?? field), message },
  };
}

function attempt(settings: Settings): Plan | InputError {
  try {
    const plan = planOf(experimentOf(settings));
    refuseUnusedSettings("evolve", [plan]);
    return plan;
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** What the plan has for each setting, and for each option of a part as `selection.size`. Empty fields show it. */
export function usualValues({ experiment, problem, model, demes, population, generations, migration }: Plan): Settings {
  const ofDemes = (of: (deme: Plan["demes"][number]) => unknown): unknown => {
    const [value, ...others] = new Set(demes.map(of));
    return others.length > 0 ? "by island" : value;
  };
  const { grid } = demes[0];
  const parts = {
    topology: model.kind === "islands" ? model.topology : undefined,
    send: migration?.send,
    replace: migration?.replace,
    replacement: grid?.replacement,
    selection: demes[0].breeding.selection,
    controllers: experiment.controllers?.[0],
  };
  const ofParts = Object.entries(parts).flatMap(([name, part]) => [
    [name, nameOf(part)],
    ...Object.entries(Object(configurationOf(Object(part))?.options)).map(([key, value]) => [
      `${name}.${key}`,
      nameOf(value) ?? value,
    ]),
  ]);
  const values: Record<string, unknown> = {
    ...Object.fromEntries(ofParts),
    preset: experiment.preset,
    steps: Reflect.get(Object(configurationOf(problem)?.options), "steps"),
    population,
    generations: generations === MAX_GENERATIONS ? "no limit" : generations,
    evaluations: "none",
    seed: "drawn",
    model: model.kind,
    islands: demes.length,
    migrateEvery: migration?.every,
    migrationRate: migration?.rate,
    grid: grid && `${grid.width}x${grid.height}`,
    neighborhood: grid?.neighborhood,
    selection: ofDemes(({ breeding }) => nameOf(breeding.selection)),
    crossoverKind: ofDemes(({ breeding }) => nameOf(breeding.crossover)),
    mutationKind: ofDemes(({ breeding }) => nameOf(breeding.mutation)),
    crossover: ofDemes(({ breeding }) => Number(breeding.crossoverRate.toPrecision(12))),
    mutation: ofDemes(({ breeding }) => Number(breeding.mutationRate.toPrecision(12))),
    maxDepth: ofDemes(({ breeding }) => breeding.maxDepth),
    maxSize: ofDemes(({ breeding }) => breeding.maxSize),
    initialDepth: ofDemes(({ breeding }) => breeding.initialDepth.join("-")),
    elite: ofDemes(({ breeding }) => breeding.elite),
    controllers: "none",
    stopStagnant: "never",
    measures: "papers",
  };
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, value?.toString()]));
}

/**
 * A change to a field of the preset's own model. The flag would begin from a plain model, so the rest of the preset's
 * is written out with it, but for unequal sizes of islands, which no flag gives. Links that were listed for one number
 * of islands do not go with another.
 */
export function changeToPresetModel({ model, demes, population }: Plan, change: Settings): Settings {
  if (model.kind !== "islands") return { model: model.kind, ...change };
  const { edges } = Object(configurationOf(model.topology)?.options) as { edges?: number[][] };
  return {
    model: model.kind,
    population: String(population),
    islands: String(demes.length),
    topology: change.islands ? "" : (edges?.map((edge) => edge.join(":")).join() ?? ""),
    migrateEvery: String(model.migration.every),
    migrationRate: String(model.migration.rate),
    ...change,
  };
}

function nameOf(part: unknown): string | undefined {
  return configurationOf(Object(part))?.factory.shortName;
}
