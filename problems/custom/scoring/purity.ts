// Spot checks that the user's functions leave what they are given as it is. They cost too little to measure.
import { InputError } from "../../../core/input-error.ts";
import { evenlySpread } from "../../../core/ranks.ts";

const ALWAYS_CHECKED = 16;
const SAMPLED_ROWS = 4;
const MOST_VALUES = 1000;

/** Says, call by call, whether to check: the first calls, and then ever more rarely. */
export function checkSchedule(): () => boolean {
  let calls = 0;
  let next = 1;
  return () => {
    if (++calls < next) return false;
    next = calls < ALWAYS_CHECKED ? calls + 1 : 2 * calls;
    return true;
  };
}

/** A few of so many rows, evenly spread, with the first and the last. */
export function sampledRows(rows: number): number[] {
  return evenlySpread(rows, SAMPLED_ROWS);
}

/** An instance of a class is opaque, as it may keep what it has worked out. */
function itemsOf(value: unknown): Iterable<unknown> {
  if (typeof value !== "object" || value === null) return [];
  if (value instanceof Map || value instanceof Set) return value.values();
  if (Array.isArray(value) || (ArrayBuffer.isView(value) && Symbol.iterator in value)) return value as unknown[];
  return Object.getPrototypeOf(value) === Object.prototype ? Object.values(value) : [];
}

/** The first values inside this one, breadth first. */
function contentsOf(value: unknown): unknown[] {
  const found = [value];
  for (const holder of found) {
    for (const item of itemsOf(holder)) if (found.push(item) >= MOST_VALUES) return found;
  }
  return found;
}

/** Does some work, and refuses it with this complaint if it has changed any of the values. */
export function leavingUnchanged<Result>(values: readonly unknown[], complaint: string, work: () => Result): Result {
  const before = values.map(contentsOf);
  const result = work();
  for (const [index, was] of before.entries()) {
    const now = contentsOf(values[index]);
    // A getter may make a new object each time, so objects count by what they hold.
    const same = (item: unknown, place: number): boolean =>
      Object.is(item, now[place]) || (Object(item) === item && typeof item === typeof now[place]);
    if (was.length !== now.length || !was.every(same)) throw new InputError(complaint);
  }
  return result;
}
