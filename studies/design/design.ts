import type { SettingsSummary } from "../../actors/events.ts";
import { type Experiment, experimentSchema } from "../../actors/experiment/experiment.ts";
import { type Plan, planOf } from "../../actors/experiment/plan.ts";
import type { PresetName } from "../../actors/experiment/presets.ts";
import { summarizeSettings } from "../../actors/experiment/settings-summary.ts";
import { moduleOf, withModule } from "../../actors/experiment/user-module.ts";
import { InputError, OptionError } from "../../core/input-error.ts";
import { parseOptions } from "../../core/parts/options.ts";
import { gridMeasures, paperMeasures } from "../../metrics/measures/paper-measures.ts";
import { MAX_RUNS, type Settings, type StudyDefinition, studySchema } from "./definition.ts";
import { hasSetting, levelsOf, withSetting } from "./factors.ts";
import type { Scalar } from "./flatten.ts";

const MAX_GROUPS = 1000;
const MAX_GENERATIONS = 1_000_000;

/** By factor, the label of one of its values. */
export type Labels = Readonly<Record<string, Scalar>>;

export interface Setup {
  readonly experiment: Experiment;
  readonly settings: SettingsSummary;
}

/** The runs of one combination. */
export interface Group {
  readonly index: number;
  /** `problem` is always among them. A factor that does not apply to the group is not. */
  readonly labels: Labels;
  /** What sets it apart from the other groups on its problem. */
  readonly caption: string;
  /** One, unless the group steps through settings. */
  readonly setups: readonly Setup[];
  /** The most that a run may have. */
  readonly generations: number;
  readonly measures: readonly string[];
  readonly target?: number;
}

/** One run to be made. */
export interface PlannedRun extends Setup {
  readonly group: Group;
  readonly run: number;
  readonly seed: number;
  /** Its number in a study that leaves out no step. Equal places have equal settings and seeds, however many the runs. */
  readonly place: number;
}

/** A study, checked and worked out. */
export interface Design {
  readonly title: string;
  readonly description?: string;
  readonly runs: number;
  readonly seed: number;
  /** For the settings that name no preset. */
  readonly defaultPreset: PresetName;
  readonly factors: readonly string[];
  readonly groups: readonly Group[];
}

interface Combination {
  readonly labels: Labels;
  readonly captions: readonly string[];
  readonly steps: readonly Settings[];
}

/** Every group is checked here, so that a wrong setting is refused before the first run. */
export function designOf(
  study: StudyDefinition,
  defaultPreset: PresetName = experimentSchema.shape.preset.parse(undefined),
): Design {
  const { title, description, runs, seed } = parseOptions("runStudy", studySchema, study);
  const combinations = combine(study);
  if (combinations.length * runs > MAX_RUNS) {
    throw new InputError(`${combinations.length} groups of ${runs} runs are past the limit of ${MAX_RUNS} runs`);
  }
  if (!Number.isSafeInteger(seed + (runs - 1)))
    throw new OptionError("runStudy", "seed", "leaves no room for the runs");
  const groups = combinations
    .map((combination) => groupOf(study, combination, seed, defaultPreset))
    .map((group, index) => ({ ...group, index }));
  const problems = new Set(groups.map(({ labels }) => String(labels.problem)));
  const stray = typeof study.target === "object" && Object.keys(study.target).find((name) => !problems.has(name));
  if (stray) throw new InputError(`the target names "${stray}", but the problems are ${[...problems].join(", ")}`);
  const factors = [...new Set(groups.flatMap(({ labels }) => Object.keys(labels)))];
  return { title, description, runs, seed, defaultPreset, factors, groups };
}

/** Fewer runs than steps take evenly spaced ones. More go through them again, on the next seed. */
export function plannedRunOf({ runs, seed }: Design, group: Group, run: number): PlannedRun {
  const steps = group.setups.length;
  const place = placeOf(run, runs, steps);
  return { ...group.setups[place % steps], group, run, place, seed: seed + Math.floor(place / steps) };
}

export function placeOf(run: number, runs: number, steps: number): number {
  return runs >= steps ? run : Math.round((run * (steps - 1)) / Math.max(runs - 1, 1));
}

export function nameOf({ labels, caption }: Pick<Group, "labels" | "caption">): string {
  return [labels.problem, caption].filter(Boolean).join(", ");
}

function combine({ settings, vary = {}, variants }: StudyDefinition): Combination[] {
  let combinations = Object.entries(variants ?? { "": {} }).map(
    ([variant, { steps = [{}], ...own }]): Combination => ({
      labels: variants ? { variant } : {},
      captions: variants ? [variant] : [],
      steps: steps.map((step) => ({ ...settings, ...own, ...step })),
    }),
  );
  const setByVariants = Object.values(variants ?? {}).flatMap((own) =>
    [own, ...(own.steps ?? [])].flatMap(Object.keys),
  );
  // A model is chosen before anything inside it is changed.
  const factors = Object.entries(vary).sort(([a], [b]) => a.split(".").length - b.split(".").length);
  for (const [path, given] of factors) {
    if (setByVariants.includes(path)) throw new InputError(`${path} is both varied and set by a variant`);
    refuseTooMany(Object.keys(given).length);
    const levels = levelsOf(path, given);
    const affected = combinations.filter(({ steps }) => hasSetting(steps[0], path, levels[0].value));
    if (affected.length === 0) throw new InputError(`the study varies ${path}, but none of its runs has that setting`);
    refuseTooMany(combinations.length + affected.length * (levels.length - 1));
    combinations = combinations.flatMap((combination) => {
      if (!affected.includes(combination)) return [combination];
      return levels.map(({ label, caption, value }) => ({
        labels: { ...combination.labels, [path]: label },
        captions: path === "problem" ? combination.captions : [...combination.captions, caption],
        steps: combination.steps.map((step) => withSetting(step, path, value)),
      }));
    });
  }
  refuseTooMany(combinations.length);
  const problems = combinations.map(({ labels }) => labels.problem);
  return combinations.toSorted((a, b) => problems.indexOf(a.labels.problem) - problems.indexOf(b.labels.problem));
}

function refuseTooMany(groups: number): void {
  if (groups > MAX_GROUPS) throw new InputError(`the study has more than the limit of ${MAX_GROUPS} groups`);
}

function groupOf(
  study: StudyDefinition,
  combination: Combination,
  seed: number,
  defaultPreset: PresetName,
): Omit<Group, "index"> {
  const caption = combination.captions.join(", ");
  let plans: Plan[];
  try {
    plans = combination.steps.map(({ preset = defaultPreset, ...settings }) =>
      planWithMeasures({ ...settings, preset, seed } as Experiment),
    );
  } catch (cause) {
    if (!(cause instanceof InputError)) throw cause;
    const where = nameOf({ labels: combination.labels, caption }) || "the study's settings";
    throw new InputError(`in ${where}: ${cause.message.replace(/^evolve: /, "")}`, { cause });
  }
  const setups = plans.map((plan) => ({
    experiment: withModule(plan.experiment, moduleOf(study)),
    settings: summarizeSettings(plan),
  }));
  const labels = { problem: plans[0].problem.name, ...combination.labels };
  return {
    labels,
    caption,
    setups,
    generations: plans.reduce((most, { generations }) => Math.max(most, generations), 0),
    measures: [...new Set(setups.flatMap(({ settings }) => settings.measures))],
    target: typeof study.target === "object" ? new Map(Object.entries(study.target)).get(labels.problem) : study.target,
  };
}

/** A measure of grids is taken only where there is one, so that one list serves every model. */
function planWithMeasures({ measures = [...paperMeasures(), ...gridMeasures()], ...experiment }: Experiment): Plan {
  const { demes } = planOf(experiment);
  if ((experiment.generations ?? 0) > MAX_GENERATIONS)
    throw new InputError(`a study's run has at most ${MAX_GENERATIONS} generations`);
  if ("seconds" in experiment && experiment.seconds !== undefined)
    throw new InputError("a study's runs must come out the same on any machine; give evaluations, not seconds");
  const keepsAll = !Array.isArray(measures) || demes.some(({ grid }) => grid);
  return planOf({
    ...experiment,
    measures: keepsAll ? measures : measures.filter((measure) => !measure?.needs?.includes("neighbors")),
  });
}
