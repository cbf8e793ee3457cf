import type { Trail } from "./trail.ts";

/** East, south, west and north, as (row, column) steps: each is a right turn from the one before. */
const HEADINGS = [
  [0, 1],
  [1, 0],
  [0, -1],
  [-1, 0],
];

/** A trail as tables, on which ants run one at a time. A *pose* is 4 × cell + heading. */
export class World {
  /** For each pose, the pose one cell further on. */
  readonly forward: Int32Array;
  /** The cells that hold food at the start, row by row. */
  readonly pellets: readonly number[];
  /** 1 for each cell with a pellet. An ant puts back what it ate when its run ends. */
  readonly food: Uint8Array;
  /** The cells that the current ant has emptied, with room for every pellet. */
  readonly meals: Int32Array;
  /** Numbers the *fasts*, or stretches without a meal, of all ants. */
  fasts = 0;
  /** For each pose, the last fast in which a program started over there. */
  readonly restarts: Float64Array;

  constructor({ width, height, pellets }: Trail) {
    this.pellets = pellets;
    this.meals = new Int32Array(pellets.length);
    this.restarts = new Float64Array(4 * width * height);
    this.food = new Uint8Array(width * height);
    for (const cell of pellets) this.food[cell] = 1;
    this.forward = new Int32Array(4 * width * height).map((_, pose) => {
      const cell = pose >> 2;
      const heading = pose & 3;
      const row = (Math.floor(cell / width) + HEADINGS[heading][0] + height) % height;
      const column = (cell + HEADINGS[heading][1] + width) % width;
      return 4 * (row * width + column) + heading;
    });
  }
}
