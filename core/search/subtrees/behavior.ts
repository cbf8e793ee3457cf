import type { CaseValues, ColumnSource } from "../../evaluation/subtrees.ts";
import type { Type } from "../../program/type-system.ts";
import { scramble } from "../../random.ts";

/** What a subtree gives on a sample of the cases. */
export interface Behavior {
  readonly values: CaseValues;
  /** The values if they are numbers or Booleans, and otherwise a hash of each. */
  readonly codes: Float64Array | Uint8Array;
  /** The same for subtrees of one type whose values agree but for rounding. */
  readonly key: number;
  /** How many numbers and characters it holds. */
  readonly weight: number;
  /** Its codes as bits, once `bitsOf` has been asked: null unless each is 0 or 1. */
  bits?: Int32Array | null;
}

/** A subtree whose values hold more numbers and characters than this, on average, is not followed. */
const HEAVIEST_VALUE = 100;
const DEEPEST_VALUE = 8;
const SLAB_BYTES = 2 ** 16;
/** Moves round numbers to the middle of the range that shares their leading 36 bits. */
const HALF_A_STEP = 1 + 2 ** -37;

const number = new Float64Array(1);
const words = new Int32Array(number.buffer);

/** Cuts columns from larger blocks, as allocating each would cost more than filling it. */
export function slabs(rows: number): ColumnSource {
  let slab = new ArrayBuffer(0);
  let used = 0;
  function reserve(bytes: number): number {
    if (used + bytes > slab.byteLength) [slab, used] = [new ArrayBuffer(Math.max(SLAB_BYTES, bytes)), 0];
    const start = used;
    used += (bytes + 7) & ~7;
    return start;
  }
  return {
    numbers() {
      const start = reserve(8 * rows);
      return new Float64Array(slab, start, rows);
    },
    booleans() {
      const start = reserve(rows);
      return new Uint8Array(slab, start, rows);
    },
  };
}

const mixed = (hash: number, word: number): number => Math.imul((hash ^ word) + (hash >>> 15), 0x2c1b3c6d);

function withNumber(hash: number, value: number): number {
  number[0] = value + 0;
  return Number.isNaN(value) ? mixed(hash, 1) : mixed(mixed(hash, words[1]), words[0]);
}

function keyOfNumbers(codes: Float64Array, type: Type): number {
  let hash = type;
  for (let index = 0; index < codes.length; index++) {
    number[0] = codes[index] * HALF_A_STEP + 0;
    hash = Number.isNaN(codes[index]) ? mixed(hash, 1) : mixed(mixed(hash + 1, words[1]), words[0] >>> 16);
  }
  return scramble(hash) >> 2;
}

function keyOfBooleans(codes: Uint8Array, type: Type): number {
  let hash = ~type;
  for (let start = 0; start < codes.length; start += 32) hash = scramble(hash ^ wordAt(codes, start)) + 1;
  return hash >> 2;
}

function wordAt(codes: Uint8Array, start: number): number {
  let word = 0;
  for (let index = Math.min(start + 32, codes.length) - 1; index >= start; index--) word = (word << 1) | codes[index];
  return word;
}

/** Hashes values by their contents, and counts those. What it cannot see into weighs infinitely much. */
class Contents {
  weight = 0;
  private readonly limit: number;

  constructor(limit: number) {
    this.limit = limit;
  }

  hash(value: unknown, nesting = 0): number {
    if (++this.weight > this.limit) return 0;
    if (typeof value === "number") return withNumber(1, value);
    if (typeof value === "function" || typeof value === "symbol") return this.opaque();
    if (typeof value !== "object" || value === null) {
      const text = typeof value === "string" ? value : `\0${value}`;
      this.weight += text.length;
      let hash = 2;
      for (let at = 0; at < text.length && this.weight <= this.limit; at++) hash = mixed(hash, text.charCodeAt(at));
      return hash;
    }
    const items = Array.isArray(value) ? value : itemsOf(value);
    if (!items || nesting === DEEPEST_VALUE) return this.opaque();
    let hash = 3;
    for (const item of items) {
      hash = mixed(hash + 1, this.hash(item, nesting + 1));
      if (this.weight > this.limit) break;
    }
    return hash;
  }

  private opaque(): number {
    this.weight = Number.POSITIVE_INFINITY;
    return 0;
  }
}

/** An instance of a class may hide what it holds. */
function itemsOf(value: object): Iterable<unknown> | undefined {
  if (value instanceof Set || value instanceof Map) return value;
  if (ArrayBuffer.isView(value)) return Symbol.iterator in value ? (value as Iterable<unknown>) : undefined;
  return Object.getPrototypeOf(value) === Object.prototype ? Object.entries(value) : undefined;
}

/** The same values have one behaviour, however they were stored. It is undefined if they cannot be compared. */
export function behaviorOf(given: CaseValues, type: Type, spare: ColumnSource): Behavior | undefined {
  const values = Array.isArray(given) ? unboxed(given) : given;
  if (!Array.isArray(values)) {
    const key = values instanceof Float64Array ? keyOfNumbers(values, type) : keyOfBooleans(values, type);
    return { values, codes: values, key, weight: values.length, bits: undefined };
  }
  const limit = HEAVIEST_VALUE * values.length;
  const contents = new Contents(limit);
  const codes = spare.numbers();
  for (let index = 0; index < values.length; index++) codes[index] = contents.hash(values[index]);
  const { weight } = contents;
  return weight > limit ? undefined : { values, codes, key: keyOfNumbers(codes, type), weight, bits: undefined };
}

/** A copy to keep for long. A column of a slab would keep the whole slab from being freed. */
export function detached({ values, codes, key, weight }: Behavior): Behavior {
  const own = codes.slice();
  return { values: values === codes ? own : values, codes: own, key, weight, bits: undefined };
}

function unboxed(values: unknown[]): CaseValues {
  if (values.every((value) => typeof value === "number")) return Float64Array.from(values);
  return values.every((value) => typeof value === "boolean") ? Uint8Array.from(values, Number) : values;
}

export function bitsOf(behavior: Behavior): Int32Array | null {
  if (behavior.bits !== undefined) return behavior.bits;
  const { codes } = behavior;
  const bits = new Int32Array((codes.length + 31) >> 5);
  behavior.bits = null;
  for (let index = 0; index < codes.length; index++) {
    if (codes[index] !== 0 && codes[index] !== 1) return null;
    bits[index >> 5] |= codes[index] << index;
  }
  behavior.bits = bits;
  return bits;
}
