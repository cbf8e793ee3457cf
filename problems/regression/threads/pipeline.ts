// Threads take a table's tiles in turn, and each runs the whole tape over its own. A program's sum must take the tiles in
// order to keep its bits. So the tape is cut into stages, and a thread enters a stage only when the thread with the tile
// before has left it, and takes over that stage's sums.
import { BLOCK_ROWS } from "../kernel/layout.ts";
import type { LoadedTape } from "../kernel/loaded-tape.ts";

/** Enough that a thread is soon let into the first, and few enough that handing over costs little. */
const STAGES_PER_THREAD = 8;
const MOST_STAGES = 128;
/** The thread ahead is most often about to leave, so this many looks cost less than sleeping and waking. */
const LOOKS_BEFORE_SLEEP = 20_000;

// Tiles are numbered on from one tape to the next, round and round, so that a thread that comes late for one tape takes
// none of the next one's. The counters are the number of the next tile to take, then for each stage the next to enter.
const NEXT_TILE = 0;
const STAGES = 1;

interface Shared {
  readonly counters: Int32Array;
  readonly sums: Float64Array;
}

/** One tape's way through the threads, as plain data. */
export interface Pipeline extends Shared {
  readonly firstTile: number;
  readonly tiles: number;
  /** Where each stage ends: at which instruction, and at which of the sums. */
  readonly stages: readonly (readonly [place: number, sum: number])[];
}

/** It is used again, since shared memory does not prompt a collection of garbage. */
let shared: Shared | undefined;

/** @param sinks Their places on the tape, which must end with one. */
export function openPipeline(sinks: readonly number[], tiles: number, threads: number): Pipeline {
  const length = sinks.length * BLOCK_ROWS;
  if (!shared || shared.sums.length < length) {
    shared = {
      counters: new Int32Array(new SharedArrayBuffer(4 * (STAGES + MOST_STAGES))),
      sums: new Float64Array(new SharedArrayBuffer(2 * 8 * length)),
    };
  }
  const firstTile = Atomics.load(shared.counters, NEXT_TILE);
  shared.counters.fill(firstTile, STAGES);
  shared.sums.fill(0, 0, length);
  const count = Math.min(STAGES_PER_THREAD * threads, MOST_STAGES, sinks.length);
  const stages = Array.from({ length: count }, (_, stage) => {
    const results = Math.floor(((stage + 1) * sinks.length) / count);
    return [sinks[results - 1] + 1, results * BLOCK_ROWS] as const;
  });
  return { ...shared, firstTile, tiles, stages };
}

/** Runs tiles until none is left to take. */
export function runTiles(pipeline: Pipeline, tape: LoadedTape): void {
  const { counters, sums, firstTile, tiles, stages } = pipeline;
  for (;;) {
    const number = Atomics.load(counters, NEXT_TILE);
    const tile = (number - firstTile) >>> 0;
    if (tile >= tiles) return;
    if (Atomics.compareExchange(counters, NEXT_TILE, number, number + 1) !== number) continue;
    tape.loadTile(tile);
    let [place, sum] = [0, 0];
    for (const [stage, [endPlace, endSum]] of stages.entries()) {
      waitFor(counters, STAGES + stage, number);
      tape.results.set(sums.subarray(sum, endSum), sum);
      tape.run(place, endPlace);
      sums.set(tape.results.subarray(sum, endSum), sum);
      Atomics.add(counters, STAGES + stage, 1);
      Atomics.notify(counters, STAGES + stage);
      [place, sum] = [endPlace, endSum];
    }
  }
}

/** Each sink's block of sums, once the last tile is through. */
export function finishedSums({ counters, sums, firstTile, tiles, stages }: Pipeline): Float64Array {
  waitFor(counters, STAGES + stages.length - 1, (firstTile + tiles) | 0);
  return sums;
}

function waitFor(counters: Int32Array, counter: number, wanted: number): void {
  for (let looks = 0; ; looks++) {
    const found = Atomics.load(counters, counter);
    if (found === wanted) return;
    if (looks > LOOKS_BEFORE_SLEEP) Atomics.wait(counters, counter, found);
  }
}
