import type { Batch } from "../../core/problem.ts";
import type { Forest } from "../../core/program/forest.ts";
import { fuse } from "./kernel/fusion.ts";
import { codeOf, kernelWith } from "./kernel/kernel.ts";
import { BLOCK_BYTES, BLOCK_ROWS, INSTRUCTION_WORDS, MAX_TILE_ROWS, WORKSPACE } from "./kernel/layout.ts";
import type { RegressionPrimitives } from "./primitives.ts";
import { SCALES, TARGET_SLOT, Tape } from "./tape.ts";

export interface Dataset {
  /** One column for each input. */
  readonly inputs: readonly Float64Array[];
  readonly target: Float64Array;
  /** For weighted least squares: what `normalEquations` multiplies each row by. The target must be scaled already. */
  readonly scales?: Float64Array;
  /** An absolute error under this counts as 0. @default 0 */
  readonly tolerance?: number;
}

/** It changes speed and memory, and never a result. */
export interface Budget {
  /** A tape takes no further program once it is this long. */
  readonly instructions: number;
  /** Tiles shrink, as far as one block, until all slots fit in this. */
  readonly slotBytes: number;
  /** A sequence of instructions gets a loop of its own once it has run over so many rows. */
  readonly rowsBeforeFusing: number;
}

const BUDGET: Budget = { instructions: 32_768, slotBytes: 2 ** 22, rowsBeforeFusing: 2 ** 23 };
const OUTPUT = codeOf("output");

/** Evaluation is synchronous and keeps nothing, so all callers share one tape. */
const tape = new Tape();

export function sumSquaredErrors(
  forest: Forest,
  primitives: RegressionPrimitives,
  batch: Batch,
  dataset: Dataset,
  budget = BUDGET,
): void {
  const sink = codeOf(dataset.tolerance ? "squaredErrorPastTolerance" : "squaredError");
  for (let first = 0; first < batch.roots.length; first += tape.results) {
    record(forest, primitives, batch.roots.subarray(first), sink, budget);
    batch.fitness.set(addUp(runTape(primitives, dataset, budget)), first);
  }
}

/** The totals of the sinks that `write` puts on a tape. It must not add to the forest. */
export function sumsOf(
  forest: Forest,
  primitives: RegressionPrimitives,
  dataset: Dataset,
  write: (tape: Tape) => void,
): number[] {
  tape.clear(forest);
  write(tape);
  tape.assignSlots(forest);
  return addUp(runTape(primitives, dataset, BUDGET));
}

/** What each program answers in each row. */
export function outputsOf(
  forest: Forest,
  primitives: RegressionPrimitives,
  roots: Int32Array,
  inputs: readonly Float64Array[],
  rows = inputs[0].length,
): Float64Array[] {
  const outputs = Array.from(roots, () => new Float64Array(rows));
  for (let first = 0; first < roots.length; first += tape.results) {
    record(forest, primitives, roots.subarray(first), OUTPUT, BUDGET);
    runTape(primitives, { inputs, target: outputs[0] }, BUDGET, outputs.slice(first, first + tape.results));
  }
  return outputs;
}

function addUp(blocks: Float64Array): number[] {
  const totals: number[] = [];
  for (let result = 0; result < tape.results; result++) {
    let total = 0;
    for (let row = 0; row < BLOCK_ROWS; row++) total += blocks[result * BLOCK_ROWS + row];
    totals.push(total);
  }
  return totals;
}

/** Records as many of the programs as the budget allows. */
function record(
  forest: Forest,
  { codes }: RegressionPrimitives,
  roots: Int32Array,
  sink: number,
  budget: Budget,
): void {
  tape.clear(forest);
  do tape.drain(sink, tape.placeOf(forest, roots[tape.results], codes));
  while (tape.results < roots.length && tape.length < budget.instructions);
  tape.assignSlots(forest);
}

/**
 * Runs the tape over every row, with only one tile ever in the kernel.
 * Fills in each program's `outputs` if there are any, and otherwise returns each one's block of sums.
 */
function runTape(
  { firstInput }: RegressionPrimitives,
  dataset: Dataset,
  budget: Budget,
  outputs?: Float64Array[],
): Float64Array {
  const { inputs, target, tolerance = 0 } = dataset;
  const affordable = Math.max(1, Math.floor(budget.slotBytes / (tape.slots + (outputs?.length ?? 0)) / BLOCK_BYTES));
  const tileRows = BLOCK_ROWS * Math.min(affordable, Math.ceil(Math.min(target.length, MAX_TILE_ROWS) / BLOCK_ROWS));
  const slotBytes = 8 * tileRows;
  const resultsAt = WORKSPACE;
  const slotsAt = resultsAt + tape.results * (outputs ? slotBytes : BLOCK_BYTES);
  const tapeAt = slotsAt + tape.slots * slotBytes;
  const tapeEnd = tapeAt + 4 * tape.length * INSTRUCTION_WORDS;

  const { run, words, doubles } = kernelWith(tapeEnd, tape.flags);
  fuse(tape.words, tape.length, target.length, budget.rowsBeforeFusing);
  words.set(tape.words.subarray(0, tape.length * INSTRUCTION_WORDS), tapeAt / 4);
  const results = doubles.subarray(resultsAt / 8, slotsAt / 8).fill(0);
  for (let start = 0; start < target.length; start += tileRows) {
    const end = Math.min(start + tileRows, target.length);
    doubles.set(target.subarray(start, end), slotsAt / 8 + TARGET_SLOT * tileRows);
    for (let pair = 0; pair < tape.inputs.length; pair += 2) {
      const symbol = tape.inputs[pair];
      const column = symbol === SCALES ? (dataset.scales as Float64Array) : inputs[symbol - firstInput];
      doubles.set(column.subarray(start, end), slotsAt / 8 + tape.inputs[pair + 1] * tileRows);
    }
    run(tapeAt, tapeEnd, resultsAt, slotsAt, slotBytes, 8 * (end - start), tolerance);
    outputs?.forEach((column, program) => {
      column.set(results.subarray(program * tileRows, program * tileRows + end - start), start);
    });
  }
  return results;
}
