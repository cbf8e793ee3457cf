// An instruction spends most of its time loading and storing. So a sequence that often recurs, and in which each
// result goes only to the next instruction, is compiled into one loop that keeps those results in registers.
import { LEFT_PREVIOUS, loopOf, RIGHT_PREVIOUS, type Step } from "./fused-loop.ts";
import { defineLoop, fusables } from "./kernel.ts";
import { CODE, CODE_MASK, FEEDS_NEXT, INSTRUCTION_WORDS, LEFT, LEFT_UNIFORM, OUT, RIGHT, UNIFORM } from "./layout.ts";

/** The addresses of a longer loop's operands would not fit in the registers of x64. */
const MOST_STEPS = 5;
const MOST_LOOPS = 1024;
/** Over fewer rows, looking for sequences costs more than it saves. */
const LEAST_ROWS = 128;

/** Sequences grow a step at a time: only one that has a loop is extended. */
class Sequence {
  readonly steps: readonly Step[];
  /** The rows that it has run over without a loop. */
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
