import type { Forest } from "../../core/forest.ts";
import type { Evaluator } from "../../core/problem.ts";
import { codeOf, kernelWith } from "./kernel/kernel.ts";
import { BLOCK_BYTES, BLOCK_ROWS, INSTRUCTION_WORDS, MAX_TILE_ROWS, WORKSPACE } from "./kernel/layout.ts";
import type { Language } from "./language.ts";
import { TARGET_SLOT, Tape } from "./tape.ts";

export interface Cases {
  /** One column for each input of the language. */
  readonly inputs: readonly Float64Array[];
  readonly target: Float64Array;
  /** An absolute error under this counts as 0. @default 0 */
  readonly tolerance?: number;
}

export interface Budget {
  /** A tape takes no further program once it is this long. */
  readonly instructions: number;
  /** Tiles shrink, as far as one block, until all slots fit in this. */
  readonly slotBytes: number;
}

const BUDGET: Budget = { instructions: 32_768, slotBytes: 2 ** 21 };

/** Evaluation is synchronous and keeps nothing, so all evaluators share one tape. */
const tape = new Tape();

/** Scores programs by their summed squared error. The budget changes speed and memory, and never a result. */
export function squaredError(forest: Forest, language: Language, cases: Cases, budget = BUDGET): Evaluator {
  const sink = codeOf(cases.tolerance ? "squaredErrorPastTolerance" : "squaredError");
  return ({ roots, fitness }) => {
    for (let next = 0; next < roots.length; ) {
      const first = next;
      tape.clear(forest);
      do tape.record(forest, roots[next++], language.codes, sink);
      while (next < roots.length && tape.length < budget.instructions);
      tape.assignSlots(forest);
      const sums = play(language, cases, budget);
      for (let program = 0; program < tape.programs; program++) {
        let total = 0;
        for (let row = 0; row < BLOCK_ROWS; row++) total += sums[program * BLOCK_ROWS + row];
        fitness[first + program] = total;
      }
    }
  };
}

/** Runs the tape over every row, and returns each program's block of sums. Only one tile is ever in the kernel. */
function play({ firstInput }: Language, { inputs, target, tolerance = 0 }: Cases, budget: Budget): Float64Array {
  const affordable = Math.max(1, Math.floor(budget.slotBytes / tape.slots / BLOCK_BYTES));
  const tileRows = BLOCK_ROWS * Math.min(affordable, Math.ceil(Math.min(target.length, MAX_TILE_ROWS) / BLOCK_ROWS));
  const slotBytes = 8 * tileRows;
  const sumsAt = WORKSPACE;
  const slotsAt = sumsAt + tape.programs * BLOCK_BYTES;
  const tapeAt = slotsAt + tape.slots * slotBytes;
  const tapeEnd = tapeAt + 4 * tape.length * INSTRUCTION_WORDS;

  const { run, words, doubles } = kernelWith(tapeEnd);
  words.set(tape.words.subarray(0, tape.length * INSTRUCTION_WORDS), tapeAt / 4);
  const sums = doubles.subarray(sumsAt / 8, slotsAt / 8).fill(0);
  for (let start = 0; start < target.length; start += tileRows) {
    const end = Math.min(start + tileRows, target.length);
    doubles.set(target.subarray(start, end), slotsAt / 8 + TARGET_SLOT * tileRows);
    for (let pair = 0; pair < tape.inputs.length; pair += 2) {
      const column = inputs[tape.inputs[pair] - firstInput];
      doubles.set(column.subarray(start, end), slotsAt / 8 + tape.inputs[pair + 1] * tileRows);
    }
    run(tapeAt, tapeEnd, sumsAt, slotsAt, slotBytes, 8 * (end - start), tolerance);
  }
  return sums;
}
