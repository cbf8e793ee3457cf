import { configurationOf } from "../../core/parts/part.ts";

export type Scalar = string | number | boolean;

const MAX_NESTING = 4;
/** Anything longer is data, such as a trail, and not a setting to be read in a cell. */
const LONGEST_TEXT = 100;

export function isScalar(value: unknown): value is Scalar {
  return typeof value === "string" || typeof value === "number" || typeof value === "boolean";
}

/** A value's plain settings by their paths. A part's own path gives its name: `selection`, then `selection.size`. */
export function flatten(value: unknown, path: readonly string[] = []): [string, Scalar][] {
  const here = path.join(".");
  if (isScalar(value)) return String(value).length > LONGEST_TEXT ? [] : [[here, value]];
  if (Array.isArray(value)) return value.length > 0 && value.every(isScalar) ? flatten(value.join(" "), path) : [];
  if (!value || ArrayBuffer.isView(value) || path.length > MAX_NESTING) return [];

  const configuration = configurationOf(value);
  const { name, kind = configuration?.kind, ...fields } = value as Record<string, unknown>;
  const title = typeof value === "function" ? kind || name : name || kind;
  const inner = Object.entries(configuration?.options ?? fields).flatMap(([key, field]) =>
    flatten(field, [...path, key]),
  );
  return isScalar(title) ? [[here, title], ...inner] : inner;
}
