import { InputError } from "../input-error.ts";
import { grouped } from "../numbers.ts";
import { scramble } from "../random.ts";

/** What a random constant may hold: any JSON value. */
export type Constant = number | string | boolean | null | readonly Constant[] | { readonly [key: string]: Constant };

export const CONSTANT_LIMITS = { characters: 10_000, nesting: 32 } as const;

/** In place of the high half of a double, it marks a constant that is no number. No finite number has it. */
export const NOT_A_NUMBER = 0x7ff80000;

/** The first thing in a value that JSON would lose or change, if there is one. */
export function constantFault(value: unknown): string | undefined {
  const tooLong = `one of over ${grouped(CONSTANT_LIMITS.characters)} characters`;
  let count = 0;
  function faultIn(inner: unknown, nesting: number): string | undefined {
    if (++count > CONSTANT_LIMITS.characters) return tooLong;
    if (typeof inner === "number") return Number.isFinite(inner) ? undefined : String(inner);
    if (typeof inner === "string" || typeof inner === "boolean" || inner === null) return undefined;
    if (typeof inner !== "object") return inner === undefined ? "undefined" : `a ${typeof inner}`;
    const isPlain = Array.isArray(inner) || [Object.prototype, null].includes(Object.getPrototypeOf(inner));
    if (!isPlain) return `an instance of ${inner.constructor?.name}`;
    if (nesting === CONSTANT_LIMITS.nesting) return `one nested over ${CONSTANT_LIMITS.nesting} deep`;
    for (const item of Array.isArray(inner) ? inner : Object.values(inner)) {
      const fault = faultIn(item, nesting + 1);
      if (fault) return fault;
    }
    return undefined;
  }
  return faultIn(value, 0) ?? (JSON.stringify(value).length > CONSTANT_LIMITS.characters ? tooLong : undefined);
}

/** A constant as JSON, except that a lone -0 keeps its sign. */
export function constantText(value: Constant): string {
  return Object.is(value, -0) ? "-0" : JSON.stringify(value);
}

interface Stored {
  readonly text: string;
  /** Read back from the text and frozen, so that it is the same wherever the program travels. */
  readonly value: Constant;
  readonly hashLow: number;
  readonly hashHigh: number;
}

/** A forest's constants that are not numbers, each once. A node holds its constant's place here. */
export class ConstantTable {
  readonly stored: Stored[] = [];
  private readonly places = new Map<string, number>();

  placeOf(value: Constant): number {
    const fault = constantFault(value);
    if (fault) throw new InputError(`a constant must be a JSON value, not ${fault}`);
    const text = JSON.stringify(value);
    return this.places.get(text) ?? this.keep(storedFrom(text));
  }

  keep(stored: Stored): number {
    const place = this.places.get(stored.text) ?? this.stored.push(stored) - 1;
    this.places.set(stored.text, place);
    return place;
  }
}

function storedFrom(text: string): Stored {
  let hashLow = text.length;
  let hashHigh = NOT_A_NUMBER;
  for (let at = 0; at < text.length; at++) {
    hashLow = scramble(hashLow ^ text.charCodeAt(at)) ^ hashHigh;
    hashHigh = scramble(hashHigh + hashLow);
  }
  return { text, value: JSON.parse(text, (_, inner) => Object.freeze(inner)), hashLow, hashHigh };
}
