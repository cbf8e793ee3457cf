import type { Batch } from "../../core/problem.ts";
import type { Forest } from "../../core/program/forest.ts";
import { fuse } from "./kernel/fusion.ts";
import { codeOf, kernelWith } from "./kernel/kernel.ts";
import { BLOCK_BYTES, BLOCK_ROWS, INSTRUCTION_WORDS, MAX_TILE_ROWS } from "./kernel/layout.ts";
import { LoadedTape, type TapeJob } from "./kernel/loaded-tape.ts";
import type { RegressionPrimitives } from "./primitives.ts";
import { SCALES, TARGET_SLOT, Tape } from "./tape.ts";
import { isWorthSharing, runWithHelpers } from "./threads/helpers.ts";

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
  /** How many may share the rows of a sum. With more than one, the columns must be shared memory. @default 1 */
  readonly threads?: number;
}

export const BUDGET: Budget = { instructions: 32_768, slotBytes: 2 ** 22, rowsBeforeFusing: 2 ** 25 };
/** A thread with a smaller share would spend its time on handing over. */
const LEAST_ROWS_PER_THREAD = 256;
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
  for (let first = 0; first < batch.roots.length; first += tape.sinks.length) {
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
  for (let first = 0; first < roots.length; first += tape.sinks.length) {
    record(forest, primitives, roots.subarray(first), OUTPUT, BUDGET);
    runTape(primitives, { inputs, target: outputs[0] }, BUDGET, outputs.slice(first, first + tape.sinks.length));
  }
  return outputs;
}

function addUp(blocks: Float64Array): number[] {
  const totals: number[] = [];
  for (let result = 0; result < tape.sinks.length; result++) {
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
  do tape.drain(sink, tape.placeOf(forest, roots[tape.sinks.length], codes));
  while (tape.sinks.length < roots.length && tape.length < budget.instructions);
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
  const rows = target.length;
  const { threads: offered = 1 } = budget;
  const threads =
    offered > 1 && isWorthSharing(tape.length, rows) ? Math.min(offered, Math.ceil(rows / LEAST_ROWS_PER_THREAD)) : 1;
  const affordable = Math.max(1, Math.floor(budget.slotBytes / (tape.slots + (outputs?.length ?? 0)) / BLOCK_BYTES));
  // Tiles of one size, and as many for each thread.
  const tiles = threads * Math.ceil(rows / threads / Math.min(affordable * BLOCK_ROWS, MAX_TILE_ROWS));
  const tileRows = BLOCK_ROWS * (Math.ceil(rows / tiles / BLOCK_ROWS) || 1);
  const columns = [target];
  const columnSlots = [TARGET_SLOT];
  for (let pair = 0; pair < tape.inputs.length; pair += 2) {
    const symbol = tape.inputs[pair];
    columns.push(symbol === SCALES ? (dataset.scales as Float64Array) : inputs[symbol - firstInput]);
    columnSlots.push(tape.inputs[pair + 1]);
  }
  fuse(tape.words, tape.length, rows, budget.rowsBeforeFusing);
  const job: TapeJob = {
    words: tape.words.subarray(0, tape.length * INSTRUCTION_WORDS),
    slots: tape.slots,
    resultBytes: tape.sinks.length * (outputs ? 8 * tileRows : BLOCK_BYTES),
    columns,
    columnSlots,
    tileRows,
    tolerance,
  };

  const loaded = new LoadedTape(job, (bytes) => kernelWith(bytes, tape.flags));
  if (threads > 1) return runWithHelpers(job, loaded, tape.sinks, threads - 1);
  for (let tile = 0; tile < loaded.tiles; tile++) {
    loaded.loadTile(tile);
    loaded.run();
    outputs?.forEach((column, program) => {
      column.set(loaded.results.subarray(program * tileRows, program * tileRows + loaded.rows), tile * tileRows);
    });
  }
  return loaded.results;
}
