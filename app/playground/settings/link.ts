import { flagFor } from "../../cli/flags/flag.ts";
import { inEffect, type Settings } from "./field.ts";
import { RUN_FIELDS } from "./run-fields.ts";

/** One experiment, or two to compare. The second is held as its differences, so that the rest stays the same. */
export interface Trial {
  readonly a: Settings;
  readonly b?: Settings;
}

const keyOf = (name: string): string => flagFor(name).slice(2);
const FIELD_NAMES = new Map(RUN_FIELDS.map(({ name }) => [keyOf(name), name]));

export function sidesOf({ a, b }: Trial): Settings[] {
  return (b ? [a, { ...a, ...b }] : [a]).map((settings) => inEffect(RUN_FIELDS, settings));
}

/** Such as `problem=ant&seed=1&b.topology=star`. It is a fragment, so no server sees it. */
export function fragmentOf(trial: Trial): string {
  const [a, b] = sidesOf(trial);
  const entries = Object.entries(a).map(([name, value]) => [keyOf(name), String(value)]);
  const differing = RUN_FIELDS.filter(({ name, applies }) => b && b[name] !== a[name] && applies?.(b) !== false);
  entries.push(...differing.map(({ name }) => [`b.${keyOf(name)}`, b[name] ?? ""]));
  if (b && differing.length === 0) entries.push(["b", ""]);
  return String(new URLSearchParams(entries)).replace(/%3A|%2C|%3D/g, decodeURIComponent);
}

/** The values are only ever given to the flags' readers, which take numbers and the names of built-in parts. */
export function trialIn(fragment: string): { trial: Trial; unused: string[] } {
  const a: Record<string, string> = { problem: "ant" };
  let b: Record<string, string> | undefined;
  const unknown: string[] = [];
  for (const [key, value] of new URLSearchParams(fragment)) {
    const isSecond = /^b(\.|$)/.test(key);
    if (isSecond) b ??= {};
    const name = FIELD_NAMES.get(isSecond ? key.slice(2) : key);
    if (name === undefined && key !== "b") unknown.push(key);
    else if (name && (name !== "problem" || value.trim())) (isSecond && b ? b : a)[name] = value;
  }
  const [first, second] = sidesOf({ a, b });
  const idle = (given: Settings = {}, used: Settings = {}): string[] =>
    Object.keys(given).filter((name) => given[name]?.trim() && !(name in used));
  return { trial: { a, b }, unused: [...unknown, ...[...idle(a, first), ...idle(b, second)].map(keyOf)] };
}
