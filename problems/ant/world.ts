import type { Trail } from "./trail.ts";
import { WalkKernel } from "./walk-kernel.ts";

/** East, south, west and north, as (row, column) steps: each is a right turn from the one before. */
const HEADINGS = [
  [0, 1],
  [1, 0],
  [0, -1],
  [-1, 0],
];

const LEAST_SITES = 4096;

/** A trail as tables, on which ants run one at a time. A *pose* is 4 × cell + heading. */
export class World {
  /** For each pose, the pose one cell further on. */
  readonly forward: Int32Array;
  /** The cells that hold food at the start, row by row. */
  readonly pellets: readonly number[];
  /** Weak, since every result keeps its problem, and a process has addresses for only some 13,000 kernels. */
  private kernel?: WeakRef<WalkKernel> = undefined;

  constructor({ width, height, pellets }: Trail) {
    this.pellets = pellets;
    this.forward = new Int32Array(4 * width * height).map((_, pose) => {
      const cell = pose >> 2;
      const heading = pose & 3;
      const row = (Math.floor(cell / width) + HEADINGS[heading][0] + height) % height;
      const column = (cell + HEADINGS[heading][1] + width) % width;
      return 4 * (row * width + column) + heading;
    });
  }

  /** The kernel that all of this world's forests share, or a larger one in its place. */
  kernelFor(siteCount: number): WalkKernel {
    const shared = this.kernel?.deref();
    if (shared && siteCount <= shared.siteCount) return shared;
    const larger = new WalkKernel(this.forward, this.pellets, Math.max(2 * siteCount, LEAST_SITES));
    this.kernel = new WeakRef(larger);
    return larger;
  }
}
