import { type BranchTable, NEXT, OPERATION, SENSE, START, UNREAD } from "./branch-table.ts";
import type { Trail } from "./trail.ts";

const MOVE = 2;

/** East, south, west and north, as (row, column) steps: each is a right turn from the one before. */
const HEADINGS = [
  [0, 1],
  [1, 0],
  [0, -1],
  [-1, 0],
];

/** A trail on which ants run, one at a time. A *pose* is 4 × cell + heading. */
export class World {
  private readonly steps: number;
  /** For each pose, the pose one cell further on. */
  private readonly forward: Int32Array;
  private readonly food: Uint8Array;
  /** The cells that the current ant has emptied. */
  private readonly meals: Int32Array;

  constructor({ width, height, pellets }: Trail, steps: number) {
    this.steps = steps;
    this.meals = new Int32Array(pellets.length);
    this.food = new Uint8Array(width * height);
    for (const cell of pellets) this.food[cell] = 1;
    this.forward = new Int32Array(4 * width * height).map((_, pose) => {
      const [cell, heading] = [pose >> 2, pose & 3];
      const row = (Math.floor(cell / width) + HEADINGS[heading][0] + height) % height;
      const column = (cell + HEADINGS[heading][1] + width) % width;
      return 4 * (row * width + column) + heading;
    });
  }

  /** Runs the table's program, calling `reader` to compile each site that it comes to unread. */
  pelletsMissed(table: BranchTable, reader: { read(site: number): void }): number {
    const { forward, food, meals } = this;
    let { sites } = table;
    let site = START;
    let pose = 0;
    let eaten = 0;
    let landmark = -1;
    let passes = 0;
    for (let steps = this.steps; steps > 0; ) {
      const operation = sites[site + OPERATION];
      if (operation === SENSE) {
        site = sites[site + NEXT + food[forward[pose] >> 2]];
        continue;
      }
      if (operation === UNREAD) {
        reader.read(site);
        sites = table.sites;
        continue;
      }
      if (operation === MOVE) {
        pose = forward[pose];
        if (food[pose >> 2] === 1) {
          food[pose >> 2] = 0;
          meals[eaten++] = pose >> 2;
          if (eaten === meals.length) break;
          landmark = -1;
          passes = 0;
        }
      } else {
        pose = (pose & ~3) | ((pose + 2 * operation + 3) & 3);
      }
      steps--;
      site = sites[site + NEXT];
      if (site === START) {
        if (pose === landmark) break;
        if ((passes & ++passes) === 0) landmark = pose;
      }
    }
    for (let meal = 0; meal < eaten; meal++) food[meals[meal]] = 1;
    return meals.length - eaten;
  }
}
