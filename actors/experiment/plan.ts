import type { Descriptors } from "../../core/archive/descriptors.ts";
import { createRouter, type Routes } from "../../core/migration/topology.ts";
import { hasObjectives } from "../../core/objectives/objectives.ts";
import { parseOptions } from "../../core/parts/options.ts";
import { isData } from "../../core/parts/plain-data.ts";
import { ANCESTORS, type InheritedColumn } from "../../core/population/columns.ts";
import type { Problem } from "../../core/problem.ts";
import { nsga2 } from "../../core/selection/nsga2.ts";
import type { Selection } from "../../core/selection/selection.ts";
import type { Measure } from "../../metrics/measure.ts";
import { MeasureSet } from "../../metrics/observers/measure-set.ts";
import { stopper } from "../../metrics/observers/stop-rule.ts";
import { SettingsCodec } from "../steering/commands.ts";
import type { Controller } from "../steering/controller.ts";
import { refuse } from "./breeding-options.ts";
import { type DemePlan, planDemes } from "./demes.ts";
import { type Experiment, experimentSchema } from "./experiment.ts";
import { checkColumns, checkDeme, checkMeasures } from "./feasibility.ts";
import { descriptorsOf } from "./map-elites.ts";
import { type Islands, MAX_GENERATIONS, type Migration, type Model } from "./models.ts";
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
  readonly shrink: boolean;
  /** The stop rules, then the other controllers. */
  readonly controllers: readonly (Controller & { readonly name: string })[];
  /** For the settings in commands. */
  readonly codec: SettingsCodec;
  readonly front: boolean;
  /** The axes of its archive, if it keeps one. */
  readonly descriptors?: Descriptors;
  /** Whether nodes are followed back to generation 0. It changes no result. */
  readonly tags: boolean;
  readonly columns: readonly InheritedColumn[];
  /** Whether a selection, a model or a measure reads per-case errors. */
  readonly needsCases: boolean;
  /** Whether the problem holds no code of the user's, and so is quick, synchronous and pure. */
  readonly builtInProblem: boolean;
  readonly logBase: number;
  readonly demes: readonly DemePlan[];
  /** Those that events show. */
  readonly measures: readonly Measure[];
  /** Those, and the ones that settings read. */
  readonly measureSet: MeasureSet;
  readonly migration?: MigrationPlan;
}

export interface MigrationPlan extends Migration {
  /** Who sends to whom in a generation, if migrants leave in it. */
  routes(generation: number): Routes | undefined;
}

export function drawSeed(): number {
  return crypto.getRandomValues(new Uint32Array(1))[0] >>> 1;
}

export function planOf(given: Experiment): Plan {
  const experiment = parseOptions("evolve", experimentSchema, given);
  const { problem, earlyStop, stop, front, seed = drawSeed() } = experiment;
  const named = PRESETS[experiment.preset];
  const preset = { ...named, ...named.settings(problem, seed, experiment) };
  const usualLength = (experiment.evaluations ?? experiment.seconds) ? MAX_GENERATIONS : preset.generations;
  const { model = preset.model, generations = usualLength, logBase = preset.logBase } = experiment;
  const breeding = hasObjectives(problem) ? { ...preset.breeding, selection: nsga2() } : preset.breeding;
  const demes = planDemes(model, experiment, { ...preset, breeding });
  const descriptors = descriptorsOf(problem, demes);
  const population = demes.reduce((sum, { size }) => sum + size, 0);
  const measures = [...experiment.measures];
  const controllers = [...stop, ...(experiment.controllers ?? [])].map((given, index) => {
    const controller = "react" in given ? given : stopper(given);
    const { name = `controller ${index + 1}`, measures, parts, start } = controller as Controller;
    return { name, measures, parts, start, react: (controller as Controller).react.bind(controller) };
  });
  const parts = controllers.flatMap((controller) => controller.parts ?? []);
  const ofSettings = controllers.map((rule) => [...new Set(rule.measures)]);
  for (const measure of ofSettings.flat()) {
    if (!measures.some(({ name }) => name === measure.name)) measures.push(measure);
  }
  for (const deme of demes) checkDeme(problem, deme, population);

  const migration = model.kind === "islands" ? migrationOf(model, demes.length, seed) : undefined;
  const ruleMeasures = migration?.when?.measures ?? [];
  for (const list of [measures, ruleMeasures, ...ofSettings]) checkMeasures({ problem, descriptors }, demes, list);
  const measureSet = new MeasureSet([...new Set([...measures, ...ofSettings.flat()])]);
  const allMeasures = [...measureSet.measures, ...ruleMeasures];
  const needs = new Set(allMeasures.flatMap((measure) => measure.needs ?? []));
  const readers = [
    ...allMeasures,
    ...demes.flatMap(({ breeding, custom }) => [breeding.selection, custom]),
    ...(parts as Partial<Selection>[]),
  ];
  const columns = [
    ...new Set([...(needs.has("ancestors") ? [ANCESTORS] : []), ...readers.flatMap((reader) => reader?.columns ?? [])]),
  ];
  checkColumns([...(problem.columns ?? []), ...columns]);
  if (front && problem.varies) refuse("front", "compares fitness across generations, so the cases must not vary");

  const settled = { model, seed, population, generations, logBase };
  return {
    ...settled,
    experiment: { ...experiment, ...settled },
    problem,
    earlyStop,
    // A smaller program of the same fitness may have other numbers in the problem's columns.
    shrink: experiment.shrink ?? (preset.shrink && !problem.columns),
    controllers,
    codec: new SettingsCodec([...operatorsIn(model, demes), ...parts]),
    front,
    descriptors,
    tags: needs.has("tags"),
    columns,
    needsCases: readers.some((reader) => reader?.needs?.some((need) => need === "cases")),
    builtInProblem: isData(problem),
    demes,
    measures,
    measureSet,
    migration,
  };
}

/** Those of the user's own, in an order that is the same on every host. */
function operatorsIn(model: Model, demes: readonly DemePlan[]): unknown[] {
  const ofIslands = model.kind === "islands" ? [model.topology, model.migration.send, model.migration.replace] : [];
  return [
    ...new Set([
      ...demes.flatMap(({ breeding }) => [breeding.selection, breeding.crossover, breeding.mutation]),
      ...ofIslands,
    ]),
  ].filter((part) => !isData(part));
}

export function migrationOf(
  { migration, topology }: Pick<Islands, "migration" | "topology">,
  count: number,
  seed: number,
): MigrationPlan {
  const { every, rate } = migration;
  const router = createRouter(topology, count, seed);
  // Most faults of a topology show in its first epoch, and are better refused before any work is done.
  router(0);
  return {
    ...migration,
    routes: (generation) =>
      rate > 0 && generation > 0 && generation % every === 0 ? router(generation / every - 1) : undefined,
  };
}
