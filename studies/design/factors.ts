import { experimentSchema } from "../../actors/experiment/experiment.ts";
import { PRESETS } from "../../actors/experiment/presets.ts";
import { InputError } from "../../core/input-error.ts";
import { configurationOf } from "../../core/parts/part.ts";
import type { Levels, Settings } from "./definition.ts";
import { flatten, isScalar, type Scalar } from "./flatten.ts";

export interface Level {
  readonly label: Scalar;
  /** For a legend, where a bare number would say too little. */
  readonly caption: string;
  readonly value: unknown;
}

/** Values that came without labels are called by their names, and by the options in which namesakes differ. */
export function levelsOf(path: string, levels: Levels): Level[] {
  if (!Array.isArray(levels)) return Object.entries(levels).map(([label, value]) => ({ label, caption: label, value }));
  const flat = levels.map((value) => new Map(flatten(value)));
  const labelled = levels.map((value, index): Level => {
    const name = flat[index].get("") ?? "";
    if (isScalar(value) || Array.isArray(value)) return { label: name, caption: `${path} ${name}`, value };
    const namesakes = flat.filter((other) => (other.get("") ?? "") === name);
    const details = [...flat[index]]
      .filter(([option, setting]) => namesakes.some((other) => other.get(option) !== setting))
      .map(([option, setting]) => `${option} ${setting}`);
    const label = [name, details.join(", ")].filter(Boolean).join(" ");
    return { label, caption: label, value };
  });
  const labels = new Set(labelled.map(({ label }) => label));
  if (labels.has("") || labels.size < levels.length) {
    throw new InputError(`the values of ${path} cannot be told apart; give them labels, as in { small: …, large: … }`);
  }
  return labelled;
}

/** A copy of the settings with the value at the path. */
export function withSetting(settings: Settings, path: string, value: unknown): Settings {
  function replace(holder: unknown, [key, ...rest]: readonly string[]): unknown {
    if (key === undefined) return value;
    if (typeof holder === "function" || configurationOf(Object(holder))) {
      const example = "selection: [tournament({ size: 2 }), tournament({ size: 7 })]";
      throw new InputError(`${path} lies inside a finished part; vary the whole part, as in ${example}`);
    }
    const changed = { [key]: replace(Reflect.get(Object(holder), key), rest) };
    return Object.assign(Array.isArray(holder) ? [...holder] : { ...(holder as object) }, changed);
  }
  const model = path.startsWith("model.") ? PRESETS[settings.preset ?? "folino"]?.model : undefined;
  return replace({ model, ...settings }, path.split(".")) as Settings;
}

/** Whether these settings have such a path: a panmictic model has no migration rate. */
export function hasSetting(settings: Settings, path: string, value: unknown): boolean {
  const issues = experimentSchema.safeParse(withSetting(settings, path, value)).error?.issues ?? [];
  return !issues.some(
    (issue) =>
      issue.code === "unrecognized_keys" &&
      issue.keys.some((key) => `${path}.`.startsWith(`${[...issue.path, key].join(".")}.`)),
  );
}
