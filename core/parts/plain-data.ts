import { configurationOf } from "./part.ts";

export const MAX_NESTING = 64;

export function isPlain(value: object): boolean {
  return Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
}

export function isLeaf(value: unknown): boolean {
  return (typeof value !== "object" && typeof value !== "function") || value === null || ArrayBuffer.isView(value);
}

/** What lies directly inside a value, or nothing if it is opaque: a closure, or an instance of a class. */
export function contentsOf(value: object): unknown[] | undefined {
  const configuration = configurationOf(value);
  if (configuration) return [configuration.options];
  return isPlain(value) ? Object.values(value) : undefined;
}

/** Whether it is made only of data and of built-in parts, with no code of the user's in it. */
export function isData(value: unknown, nesting = 0): boolean {
  if (isLeaf(value)) return true;
  if (configurationOf(value as object)?.given !== undefined) return false;
  return nesting < MAX_NESTING && (contentsOf(value as object)?.every((inner) => isData(inner, nesting + 1)) ?? false);
}

/** Maps a list's items or an object's values, and leaves out the properties that are undefined. */
export function mapValues(value: object, transform: (inner: unknown, key: string) => unknown): unknown {
  if (Array.isArray(value)) return value.map((inner, index) => transform(inner, String(index)));
  const present = Object.entries(value).filter(([, inner]) => inner !== undefined);
  return Object.fromEntries(present.map(([key, inner]) => [key, transform(inner, key)]));
}
