import type { Kernel } from "./instance.ts";
import { INSTRUCTION_WORDS, WORKSPACE } from "./layout.ts";

/** A tape and its table, as plain data. */
export interface TapeJob {
  readonly words: Int32Array;
  readonly slots: number;
  /** The bytes of all the sinks' results. */
  readonly resultBytes: number;
  /** The columns that it reads, and the slot of each. */
  readonly columns: readonly Float64Array[];
  readonly columnSlots: readonly number[];
  readonly tileRows: number;
  readonly tolerance: number;
}

/** A tape in a kernel's memory, beside one tile of its table at a time. It is good until the kernel's next use. */
export class LoadedTape {
  readonly tiles: number;
  readonly results: Float64Array;
  /** The rows of the tile that is loaded. */
  rows = 0;
  private readonly job: TapeJob;
  private readonly kernel: Kernel;
  private readonly slotsAt: number;
  private readonly tapeAt: number;

  constructor(job: TapeJob, kernelWith: (bytes: number) => Kernel) {
    this.job = job;
    this.tiles = Math.ceil(job.columns[0].length / job.tileRows);
    this.slotsAt = WORKSPACE + job.resultBytes;
    this.tapeAt = this.slotsAt + 8 * job.slots * job.tileRows;
    this.kernel = kernelWith(this.tapeAt + job.words.byteLength);
    this.kernel.words.set(job.words, this.tapeAt / 4);
    this.results = this.kernel.doubles.subarray(WORKSPACE / 8, this.slotsAt / 8).fill(0);
  }

  loadTile(tile: number): void {
    const { columns, columnSlots, tileRows } = this.job;
    const start = tile * tileRows;
    this.rows = Math.min(tileRows, columns[0].length - start);
    for (let at = 0; at < columns.length; at++)
      this.kernel.doubles.set(
        columns[at].subarray(start, start + this.rows),
        this.slotsAt / 8 + columnSlots[at] * tileRows,
      );
  }

  /** Runs the instructions at these places over the tile. */
  run(from = 0, to = this.job.words.length / INSTRUCTION_WORDS): void {
    const { job, tapeAt } = this;
    const bytes = 4 * INSTRUCTION_WORDS;
    this.kernel.run(
      tapeAt + from * bytes,
      tapeAt + to * bytes,
      WORKSPACE,
      this.slotsAt,
      8 * job.tileRows,
      8 * this.rows,
      job.tolerance,
    );
  }
}
