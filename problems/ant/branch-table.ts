import type { Forest, Node } from "../../core/forest.ts";
import { PrimitiveSet } from "../../core/primitives.ts";

export const antPrimitives = new PrimitiveSet([
  { name: "if-food-ahead", arity: 2 },
  { name: "progn2", arity: 2 },
  { name: "progn3", arity: 3 },
  { name: "left", arity: 0 },
  { name: "right", arity: 0 },
  { name: "move", arity: 0 },
]);

const IF_FOOD_AHEAD = 0;
const PROGN2 = 1;
const PROGN3 = 2;
const LEFT = 3;

/** A site's operation, besides 0, 1 and 2 for left, right and move. */
export const SENSE = 3;
export const UNREAD = 4;

// A site is one record of 32-bit words, and is named by where that starts.
export const OPERATION = 0;
/** The site that runs next, and one word on, the site that runs next if there is food ahead. */
export const NEXT = 1;
const SUBTREE = 3;
const RECORD = 4;

/** The site that runs first, and again whenever the program ends. */
export const START = 0;

/**
 * One program as flat code, compiled only as far as the ant reaches. An unread site stands for a subtree and what
 * follows it. Sites are numbered as they appear, so programs that have shown the same symbols have the same table.
 */
export class BranchTable {
  /** Replaced when it grows, so read it afresh after `read`. */
  sites = new Int32Array(64 * RECORD);
  private end = 0;
  private readonly forest: Forest;

  constructor(forest: Forest) {
    this.forest = forest;
  }

  load(root: Node): void {
    this.end = START;
    this.addSite(root, START);
  }

  /** Compiles the top node of an unread site, and gives its symbol. A sequence leaves its first part unread there. */
  read(site: number): number {
    if (this.end + 2 * RECORD > this.sites.length) this.grow();
    const { forest, sites } = this;
    const node = sites[site + SUBTREE];
    const symbol = forest.symbol(node);
    let next = sites[site + NEXT];
    if (symbol === IF_FOOD_AHEAD) {
      sites[site + OPERATION] = SENSE;
      sites[site + NEXT] = this.addSite(forest.child(node, 1), next);
      sites[site + NEXT + 1] = this.addSite(forest.child(node, 0), next);
    } else if (symbol === PROGN2 || symbol === PROGN3) {
      if (symbol === PROGN3) next = this.addSite(forest.child(node, 2), next);
      sites[site + NEXT] = this.addSite(forest.child(node, 1), next);
      sites[site + SUBTREE] = forest.child(node, 0);
    } else {
      sites[site + OPERATION] = symbol - LEFT;
      sites[site + NEXT + 1] = next;
    }
    return symbol;
  }

  private addSite(subtree: Node, next: number): number {
    const { sites, end } = this;
    sites[end + OPERATION] = UNREAD;
    sites[end + NEXT] = next;
    sites[end + SUBTREE] = subtree;
    this.end = end + RECORD;
    return end;
  }

  private grow(): void {
    const sites = new Int32Array(2 * this.sites.length);
    sites.set(this.sites);
    this.sites = sites;
  }
}
