import type { Forest, Node } from "../../core/program/forest.ts";
import { PrimitiveSet } from "../../core/program/primitives.ts";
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
const LEFT = 3;
const MOVE = 5;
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
  private sites = new Int32Array(64 * RECORD);
  private end = 0;
  private readonly forest: Forest;
  private readonly world: World;
  private readonly steps: number;

  constructor(forest: Forest, world: World, steps: number) {
    this.forest = forest;
    this.world = world;
    this.steps = steps;
  }

  /** Starts a new table, and gives its one site. */
  load(root: Node): number {
    this.end = START;
    return this.addSite(root, START);
  }

  /** Compiles the top node of an unread site, and gives its symbol. A sequence leaves its first part unread there. */
  read(site: number): number {
    if (this.end + 2 * RECORD > this.sites.length) this.grow();
    const { forest, sites } = this;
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
  pelletsMissed(reader: { read(site: number): void }): number {
    const { world } = this;
    const { forward, food, meals, restarts } = world;
    let { sites } = this;
    let site = START;
    let pose = 0;
    let eaten = 0;
    let fast = ++world.fasts;
    for (let steps = this.steps; steps > 0; ) {
      const operation = sites[site + OPERATION];
      if (operation === IF_FOOD_AHEAD) {
        site = sites[site + NEXT + food[forward[pose] >> 2]];
        continue;
      }
      if (operation === UNREAD) {
        reader.read(site);
        sites = this.sites;
        continue;
      }
      if (operation === MOVE) {
        pose = forward[pose];
        if (food[pose >> 2] === 1) {
          food[pose >> 2] = 0;
          meals[eaten++] = pose >> 2;
          if (eaten === meals.length) break;
          fast = ++world.fasts;
        }
      } else {
        pose = turned(pose, operation === LEFT ? 3 : 1);
      }
      steps--;
      site = sites[site + NEXT];
      if (site === START) {
        // Starting over in the same pose with nothing eaten since, the ant would go round for ever.
        if (restarts[pose] === fast) break;
        restarts[pose] = fast;
      }
    }
    for (let meal = 0; meal < eaten; meal++) food[meals[meal]] = 1;
    return meals.length - eaten;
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

function turned(pose: number, rightTurns: number): number {
  return (pose & ~3) | ((pose + rightTurns) & 3);
}
