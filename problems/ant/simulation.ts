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
const PROGN3 = 2;
const UNREAD = -1;

// A site is one record of 32-bit words, and is named by where that starts. Its first word is a symbol, or UNREAD.
const NEXT = 1; // the site that runs next
const NEXT_IF_FOOD = 2;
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
    const { sites } = this.kernel;
    sites[START] = UNREAD;
    sites[START + NEXT] = START;
    sites[START + SUBTREE] = root;
    this.end = START + RECORD;
    return START;
  }

  /** Compiles the top node of an unread site, and gives its symbol. A sequence leaves its first part unread there. */
  read(site: number): number {
    const { forest } = this;
    const { sites } = this.kernel;
    const node = sites[(site + SUBTREE) | 0];
    const symbol = forest.symbol(node);
    if (symbol > PROGN3) {
      sites[site] = symbol;
      return symbol;
    }
    // Written out, since with calls it would be too large for V8 to inline. Each `| 0` spares a check for overflow.
    let end = this.end | 0;
    let next = sites[(site + NEXT) | 0];
    if (symbol === PROGN3) {
      sites[end] = UNREAD;
      sites[(end + NEXT) | 0] = next;
      sites[(end + SUBTREE) | 0] = forest.child(node, 2);
      next = end;
      end = (end + RECORD) | 0;
    }
    sites[end] = UNREAD;
    sites[(end + NEXT) | 0] = next;
    sites[(end + SUBTREE) | 0] = forest.child(node, 1);
    sites[(site + NEXT) | 0] = end;
    end = (end + RECORD) | 0;
    const first = forest.child(node, 0);
    if (symbol === IF_FOOD_AHEAD) {
      sites[site] = IF_FOOD_AHEAD;
      sites[end] = UNREAD;
      sites[(end + NEXT) | 0] = next;
      sites[(end + SUBTREE) | 0] = first;
      sites[(site + NEXT_IF_FOOD) | 0] = end;
      end = (end + RECORD) | 0;
    } else {
      sites[(site + SUBTREE) | 0] = first;
    }
    this.end = end;
    return symbol;
  }

  /** Runs the program from its start. At each unread site it calls on `reader`, which must `read` it. */
  pelletsMissed(reader: SiteReader): number {
    return this.kernel.pelletsMissed(this.steps, reader);
  }
}
