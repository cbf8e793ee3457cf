// An instruction spends most of its time loading and storing. So a sequence that often recurs, and in which each
// result goes only to the next instruction, is compiled into one loop that keeps those results in registers.
import { defineLoop, type Fusable, fusables } from "./kernel.ts";
import {
  BLOCK_BYTES,
  BLOCK_VECTORS,
  CODE,
  CODE_MASK,
  FEEDS_NEXT,
  INSTRUCTION_WORDS,
  LEFT,
  LEFT_UNIFORM,
  OUT,
  RIGHT,
  RIGHT_UNIFORM,
  UNIFORM,
} from "./layout.ts";
import { within } from "./loops.ts";
import { add, advance, get, int, load, locals, loop, repeat, set, store, VECTOR_BYTES, type Wat } from "./wat.ts";

/** The addresses of a longer loop's operands would not fit in the registers of x64. */
const MOST_STEPS = 5;
const MOST_LOOPS = 1024;
/** Over fewer rows, looking for sequences costs more than it saves. */
const LEAST_ROWS = 128;

/** An instruction's code and uniform flags, and which of its operands is the result before. */
type Step = number;
const LEFT_PREVIOUS = 0x400;
const RIGHT_PREVIOUS = 0x800;

/** Sequences grow a step at a time: only one that has a loop is extended. */
class Sequence {
  readonly steps: readonly Step[];
  /** How many it has run over without a loop. */
  rows = 0;
  /** The instruction that calls its loop, or 0. */
  code = 0;
  private readonly longer = new Map<Step, Sequence>();

  constructor(steps: readonly Step[]) {
    this.steps = steps;
  }

  followedBy(step: Step): Sequence {
    let longer = this.longer.get(step);
    if (!longer) {
      longer = new Sequence([...this.steps, step]);
      this.longer.set(step, longer);
    }
    return longer;
  }
}

const empty = new Sequence([]);
let loopCount = 0;

/**
 * Replaces the first instruction of each known sequence by a call of its loop, which reads its slots from the tape.
 * @param rows Those that the tape is about to run over.
 */
export function fuse(words: Int32Array, length: number, rows: number, rowsBeforeFusing: number): void {
  if (rows < Math.min(LEAST_ROWS, rowsBeforeFusing)) return;
  for (let at = 0; at < length * INSTRUCTION_WORDS; at += INSTRUCTION_WORDS) {
    if (!goesOn(words, at)) continue;
    const first = at;
    let sequence = empty.followedBy(stepAt(words, at, -1));
    do {
      const longer = sequence.followedBy(stepAt(words, at + INSTRUCTION_WORDS, words[at + OUT]));
      if (!longer.code) {
        longer.rows += rows;
        if (longer.rows < rowsBeforeFusing || loopCount === MOST_LOOPS) break;
        longer.code = defineLoop(loopOf(longer.steps));
        loopCount++;
      }
      sequence = longer;
      at += INSTRUCTION_WORDS;
    } while (sequence.steps.length < MOST_STEPS && goesOn(words, at));
    if (sequence.code) words[first + CODE] = sequence.code;
  }
}

function goesOn(words: Int32Array, at: number): boolean {
  const code = words[at + CODE];
  if (!(code & FEEDS_NEXT) || (code & UNIFORM) === UNIFORM) return false;
  return (
    fusables[code & CODE_MASK] !== undefined && fusables[words[at + INSTRUCTION_WORDS + CODE] & CODE_MASK] !== undefined
  );
}

/** Operands that commute are first put in one order, which leaves far fewer sequences. */
function stepAt(words: Int32Array, at: number, previousSlot: number): Step {
  const code = words[at + CODE];
  const left = words[at + LEFT];
  const right = words[at + RIGHT];
  if (fusables[code & CODE_MASK]?.commutes && (right === previousSlot || code & LEFT_UNIFORM)) {
    words[at + LEFT] = right;
    words[at + RIGHT] = left;
    if (code & UNIFORM) words[at + CODE] ^= UNIFORM;
  }
  return (
    (words[at + CODE] & (CODE_MASK | UNIFORM)) |
    (words[at + LEFT] === previousSlot ? LEFT_PREVIOUS : 0) |
    (words[at + RIGHT] === previousSlot ? RIGHT_PREVIOUS : 0)
  );
}

function loopOf(steps: readonly Step[]): Wat {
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
  const left = `(i32.sub ${get("end")} ${get(cursor)})`;
  return `${declared.join(" ")} ${prepared.join(" ")}
    ${pass(masked(-2 * BLOCK_BYTES), 2, isSink ? summed : stored)}
    ${pass(masked(2 * BLOCK_BYTES - 1), 1, isSink ? (value, index) => summed(within(left, value, index), index) : stored)}
    (i32.add ${get("tape")} ${int(4 * INSTRUCTION_WORDS * last)})`;
}
