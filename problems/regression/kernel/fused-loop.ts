import { type Fusable, fusables } from "./kernel.ts";
import {
  BLOCK_BYTES,
  BLOCK_VECTORS,
  CODE_MASK,
  INSTRUCTION_WORDS,
  LEFT,
  LEFT_UNIFORM,
  OUT,
  RIGHT,
  RIGHT_UNIFORM,
} from "./layout.ts";
import { within } from "./loops.ts";
import { add, advance, get, int, load, locals, loop, repeat, set, store, VECTOR_BYTES, type Wat } from "./wat.ts";

/** An instruction's code and uniform flags, and which of its operands is the result before. */
export type Step = number;
export const LEFT_PREVIOUS = 0x400;
export const RIGHT_PREVIOUS = 0x800;

/** The body of a loop that takes all the steps for one vector before the next, two blocks at a time, then the rest. */
export function loopOf(steps: readonly Step[]): Wat {
  const last = steps.length - 1;
  const fusableAt = (place: number): Fusable => fusables[steps[place] & CODE_MASK] as Fusable;
  const address = (start: string, place: number, word: number, bytes = get("slotBytes")): Wat =>
    `(i32.add ${get(start)} (i32.mul (i32.load offset=${4 * (place * INSTRUCTION_WORDS + word)} ${get("tape")}) ${bytes}))`;
  const declared = [locals("i32", "end out"), locals("v128", `x y value ${repeat(BLOCK_VECTORS, (at) => `sum${at}`)}`)];
  const columns: string[] = [];
  const prepared: Wat[] = [];

  /** An operand's vector at some offset in the block. */
  function operand(place: number, word: number, previous: number, uniform: number): (offset: number) => Wat {
    if (steps[place] & previous) return () => get("value");
    const name = `operand${place}_${word}`;
    const isUniform = steps[place] & uniform;
    const slot = address("slots", place, word);
    if (!isUniform) columns.push(name);
    declared.push(locals(isUniform ? "v128" : "i32", name));
    prepared.push(set(name, isUniform ? `(v128.load ${slot})` : slot));
    return (offset) => (isUniform ? get(name) : load(name, offset));
  }

  const computed = steps.map((_, place) => {
    const { arity, formula } = fusableAt(place);
    const x = operand(place, LEFT, LEFT_PREVIOUS, LEFT_UNIFORM);
    const y = arity === 2 ? operand(place, RIGHT, RIGHT_PREVIOUS, RIGHT_UNIFORM) : x;
    return (offset: number): Wat =>
      set("x", x(offset)) + (arity === 2 ? set("y", y(offset)) : "") + set("value", formula(get("x"), get("y")));
  });
  // Without a store after each vector, V8 would load all of a block's operands first, and run out of registers.
  const summed = (value: Wat, index: number): Wat => {
    const lane = index % BLOCK_VECTORS;
    return set(`sum${lane}`, add(get(`sum${lane}`), value)) + store("out", lane * VECTOR_BYTES, get(`sum${lane}`));
  };
  const stored = (value: Wat, index: number): Wat => store("out", index * VECTOR_BYTES, value);
  const { isSink } = fusableAt(last);
  if (isSink)
    prepared.push(
      set("out", address("results", last, OUT, int(BLOCK_BYTES))),
      repeat(BLOCK_VECTORS, (index) => set(`sum${index}`, load("out", index * VECTOR_BYTES))),
    );
  else prepared.push(set("out", address("slots", last, OUT)));
  const [cursor, ...others] = isSink ? columns : ["out", ...columns];

  /** Goes on over so many bytes, if any. */
  function pass(bytes: Wat, blocks: number, keep: (value: Wat, index: number) => Wat): Wat {
    const vector = (index: number): Wat =>
      computed.map((step) => step(index * VECTOR_BYTES)).join("") + keep(get("value"), index);
    const moves = others.map((name) => advance(name, int(blocks * BLOCK_BYTES)));
    return `${set("end", `(i32.add ${get(cursor)} ${bytes})`)}
      (if ${bytes} (then ${loop(cursor, blocks * BLOCK_BYTES, repeat(blocks * BLOCK_VECTORS, vector) + moves.join(""))}))`;
  }

  const masked = (mask: number): Wat => `(i32.and ${get("bytes")} ${int(mask)})`;
  const remaining = `(i32.sub ${get("end")} ${get(cursor)})`;
  return `${declared.join(" ")} ${prepared.join(" ")}
    ${pass(masked(-2 * BLOCK_BYTES), 2, isSink ? summed : stored)}
    ${pass(masked(2 * BLOCK_BYTES - 1), 1, isSink ? (value, index) => summed(within(remaining, value, index), index) : stored)}
    (i32.add ${get("tape")} ${int(4 * INSTRUCTION_WORDS * last)})`;
}
