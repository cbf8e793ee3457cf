import { configurationOf } from "../../core/parts/part.ts";
import { mapValues } from "../../core/parts/plain-data.ts";
import type { SettingsSummary } from "../events.ts";
import type { Controller } from "../steering/controller.ts";
import type { DemePlan } from "./demes.ts";
import type { Plan } from "./plan.ts";

const LONGEST_LIST_OF_NUMBERS = 16;

/** A part as `{ kind, …options }`, a user's own as `{ kind: "custom", name }`, and a table's column by its length. */
function show(value: unknown): unknown {
  if (value === null || (typeof value !== "object" && typeof value !== "function")) return value;
  const configuration = configurationOf(value);
  // An option that is itself called `kind` must not hide the part's name.
  if (configuration) return Object.assign({ kind: "" }, show(configuration.options), { kind: configuration.kind });
  if (isLongColumn(value)) return { length: value.length };
  const isCode =
    typeof value === "function" || Object.values(value).some((inner) => typeof inner === "function" && "name" in value);
  return isCode ? { kind: "custom", name: Reflect.get(value, "name") } : mapValues(value, show);
}

function isLongColumn(value: object): value is ArrayLike<number> {
  return (
    ArrayBuffer.isView(value) ||
    (Array.isArray(value) && value.length > LONGEST_LIST_OF_NUMBERS && typeof value[0] === "number")
  );
}

/** A user's own has state and measures that are no settings, and may have no name. */
function showController(controller: Controller): unknown {
  return configurationOf(controller) ? show(controller) : { kind: "custom", name: controller.name };
}

function showDeme({ size, breeding, grid }: DemePlan): Record<string, unknown> {
  return show({ size, ...breeding, grid }) as Record<string, unknown>;
}

/** What all the demes have in common is among the run's own settings. Demes that differ are listed too. */
export function summarizeSettings(plan: Plan): SettingsSummary {
  const { problem, model, population, generations, earlyStop, logBase, experiment } = plan;
  const demes = plan.demes.map(showDeme);
  const objectives = (problem.columns ?? []).flatMap(({ name, direction }) => (direction ? [[name, direction]] : []));
  const axes = Object.entries(plan.descriptors ?? {}).map(([name, { range, bins }]) => [name, { range, bins }]);
  const { size, ...first } = demes[0];
  const shared = Object.entries(first).filter(([name, value]) =>
    demes.every((deme) => JSON.stringify(deme[name]) === JSON.stringify(value)),
  );
  const alike = new Set(demes.map((deme) => JSON.stringify(deme))).size === 1;
  return {
    problem: { ...(show(problem) as object), name: problem.name },
    maximize: problem.maximize ?? false,
    ...(objectives.length > 0 && { objectives: Object.fromEntries(objectives) }),
    ...(axes.length > 0 && { descriptors: Object.fromEntries(axes) }),
    preset: experiment.preset,
    model: { ...(show(model) as object), kind: model.kind, ...(model.kind === "islands" && { count: demes.length }) },
    population,
    generations,
    ...(experiment.evaluations && { evaluations: experiment.evaluations }),
    ...(experiment.seconds && { seconds: experiment.seconds }),
    ...(plan.shrink && { shrink: true }),
    earlyStop,
    logBase,
    ...Object.fromEntries(shared),
    ...(!alike && { demes }),
    stop: show(experiment.stop),
    ...(experiment.controllers && { controllers: experiment.controllers.map(showController) }),
    measures: plan.measures.map(({ name }) => name),
    meanings: Object.fromEntries(plan.measures.map(({ name, meaning }) => [name, meaning])),
  };
}
