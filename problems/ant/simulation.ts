import type { Forest, Node } from "../../core/program/forest.ts";
import { PrimitiveSet } from "../../core/program/primitives.ts";
import type { SiteReader, WalkKernel } from "./walk-kernel.ts";
import type { World } from "./world.ts";

export const antPrimitives = new PrimitiveSet([
  { name: "if-food-ahead", arity: 2 },
  { name: "progn2", arity: 2 },
  { name: "progn3", arity: 3 },
  { name: "left", arity: 0 },
  { name: "right", arity: 0 },
  { name: "move", arity: 0 },
]);

// None of these is exported: V8 folds only a module's private constants into a hot loop.
const IF_FOOD_AHEAD = 0;
const PROGN2 = 1;
const PROGN3 = 2;
const UNREAD = -1;

// A site is one record of 32-bit words, and is named by where that starts.
const OPERATION = 0; // a symbol, or UNREAD
const NEXT = 1; // the site that runs next, and one word on, the one that a sensor picks if it finds food
const SUBTREE = 3;
const RECORD = 4;

/** The site that runs first, and again whenever the program ends. */
const START = 0;

/**
 * Runs one program at a time as a flat table of *sites*, compiled only as far as the ant reaches. An unread site
 * stands for a subtree and what follows it. Sites are numbered as they appear, so programs that have shown the same
 * symbols have the same table.
 */
export class Simulation {
  private kernel: WalkKernel;
  private end = 0;
  private readonly forest: Forest;
  private readonly world: World;
  private readonly steps: number;

  constructor(forest: Forest, world: World, steps: number) {
    this.forest = forest;
    this.world = world;
    this.steps = steps;
    this.kernel = world.kernelFor(1);
  }

  /** The cells that the last run emptied, and then stale ones. */
  get meals(): Int32Array {
    return this.kernel.meals;
  }

  /** Starts a new table, and gives its one site. */
  load(root: Node): number {
    const size = this.forest.size(root);
    if (size > this.kernel.siteCount) this.kernel = this.world.kernelFor(size);
    this.end = START;
    return this.addSite(root, START);
  }

  /** Compiles the top node of an unread site, and gives its symbol. A sequence leaves its first part unread there. */
  read(site: number): number {
    const { forest } = this;
    const { sites } = this.kernel;
    const node = sites[site + SUBTREE];
    const symbol = forest.symbol(node);
    let next = sites[site + NEXT];
    if (symbol === IF_FOOD_AHEAD) {
      sites[site + OPERATION] = IF_FOOD_AHEAD;
      sites[site + NEXT] = this.addSite(forest.child(node, 1), next);
      sites[site + NEXT + 1] = this.addSite(forest.child(node, 0), next);
    } else if (symbol === PROGN2 || symbol === PROGN3) {
      if (symbol === PROGN3) next = this.addSite(forest.child(node, 2), next);
      sites[site + NEXT] = this.addSite(forest.child(node, 1), next);
      sites[site + SUBTREE] = forest.child(node, 0);
    } else {
      sites[site + OPERATION] = symbol;
    }
    return symbol;
  }

  /** Runs the program from its start. At each unread site it calls on `reader`, which must `read` it. */
  pelletsMissed(reader: SiteReader): number {
    return this.kernel.pelletsMissed(this.steps, reader);
  }

  private addSite(subtree: Node, next: number): number {
    const { end } = this;
    const { sites } = this.kernel;
    sites[end + OPERATION] = UNREAD;
    sites[end + NEXT] = next;
    sites[end + SUBTREE] = subtree;
    this.end = end + RECORD;
    return end;
  }
}
