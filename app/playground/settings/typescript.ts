import type { Experiment } from "../../../actors/experiment/experiment.ts";
import { cellular, islands, type Model, panmictic } from "../../../actors/experiment/models.ts";
import { defaultsOf } from "../../../core/parts/options.ts";
import { configurationOf } from "../../../core/parts/part.ts";
import { gridMeasures, paperMeasures } from "../../../metrics/measures/paper-measures.ts";
import * as parts from "../../../parts.ts";

const MODELS = { panmictic, islands, cellular };
const EXPORT_NAMES = new Map<unknown, string>(Object.entries(parts).map(([name, factory]) => [factory, name]));
const MEASURE_GROUPS = { paperMeasures, gridMeasures };
const WIDTH = 80;

/** A module that runs an experiment of built-in parts. It is written from the experiment itself, not from the form. */
export function typeScriptOf({ measures = [], ...experiment }: Experiment): string {
  const names = new Set(["evolve"]);
  const entries = entriesOf(experiment, { stop: [] }, names);
  let others = measures;
  const groups = Object.entries(MEASURE_GROUPS).flatMap(([name, group]) => {
    const members = group().map((measure) => measure.name as string);
    if (!members.every((member) => others.some((measure) => measure.name === member))) return [];
    others = others.filter((measure) => !members.includes(measure.name));
    names.add(name);
    return `...${name}()`;
  });
  const listed = [...groups, ...others.map((measure) => sourceOf(measure, names))];
  const isOneGroup = groups.length === 1 && others.length === 0;
  if (listed.length > 0)
    entries.push(`measures: ${isOneGroup ? groups[0].replace("...", "") : enclosed("[", listed, "]")}`);
  return `import ${enclosed("{ ", [...names].sort(), " }")} from "skerry";

const run = evolve(${enclosed("{ ", entries, " }")});
const { best } = await run.result;
console.log(best.fitness, String(best.program));
`;
}

/** The text of plain data, or of built-in parts and models. The factories that it calls are added to `names`. */
export function sourceOf(value: unknown, names = new Set<string>(), usual?: unknown): string {
  if (Object(value) !== value) return JSON.stringify(value);
  if (Array.isArray(value))
    return enclosed(
      "[",
      value.map((item) => sourceOf(item, names)),
      "]",
    );
  const call = callOf(value as object);
  if (!call) return enclosed("{ ", entriesOf(value as object, Object(usual), names), " }");
  names.add(call.name);
  const options = sourceOf(call.options, names, call.defaults);
  return `${call.name}(${options === "{}" ? "" : options})`;
}

function callOf(value: object): { name: string; options: unknown; defaults: object } | undefined {
  const part = configurationOf(value);
  if (part) {
    const { factory, kind, options } = part;
    return { name: EXPORT_NAMES.get(factory) ?? kind, options, defaults: defaultsOf(factory.schema) };
  }
  const { kind, ...options } = value as Model;
  return kind && kind !== "custom" ? { name: kind, options, defaults: MODELS[kind]() } : undefined;
}

function entriesOf(options: object, defaults: object, names: Set<string>): string[] {
  return Object.entries(options).flatMap(([key, value]) => {
    const usual: unknown = Reflect.get(defaults, key);
    if (value === undefined || sourceOf(value) === sourceOf(usual)) return [];
    return `${key}: ${sourceOf(value, names, usual)}`;
  });
}

/** On one line if that is short, and else with a line for each item. */
export function enclosed(open: string, items: readonly string[], close: string): string {
  const line = items.join(", ");
  if (items.length === 0) return open.trim() + close.trim();
  if (line.length <= WIDTH && !line.includes("\n")) return open + line + close;
  return `${open.trim()}\n${items.map((item) => `  ${item.replaceAll("\n", "\n  ")},\n`).join("")}${close.trim()}`;
}
