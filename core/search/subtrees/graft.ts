import type { Node } from "../../program/forest.ts";
import type { Type } from "../../program/type-system.ts";
import { typeOf } from "../../program/typing.ts";
import type { Random } from "../../random.ts";
import { findPair } from "./arithmetic.ts";
import { type Behavior, bitsOf } from "./behavior.ts";
import { Hole } from "./hole.ts";
import { Scan } from "./scan.ts";
import { nodeOf, type Shelf } from "./shelf.ts";
import type { Stock } from "./stock.ts";
import type { Survey } from "./survey.ts";
import { tuneConstants } from "./tuning.ts";
import { agree, bitWishes, exactWishes, secantWishes, triedWishes, type Wish } from "./wishes.ts";

const MOST_TERMS = 4;
/** Exact wishes pay only in a hole this near the root. */
const SHALLOW = 3;

/** Semantic backpropagation: opens a hole in a program, and fills it with the known subtree that rights the most. */
export class Grafter {
  private readonly stock: Stock;
  private readonly survey: Survey;
  private readonly random: Random;
  private readonly maxSize: number;
  private readonly hole: Hole;

  /** It makes one graft. */
  constructor(stock: Stock, survey: Survey, random: Random, maxSize: number) {
    this.stock = stock;
    this.survey = survey;
    this.random = random;
    this.maxSize = maxSize;
    this.hole = new Hole(stock.sample);
  }

  /** The program with the best subtree in the place of one of its own, or in a new function around that. */
  best(parent: Node): Node | undefined {
    const { hole, random, stock } = this;
    const { forest } = stock.sample;
    const afresh = random.chance(this.survey.tunable.includes(true) ? 0.2 : 0.05);
    const old = afresh
      ? parent
      : this.open(parent, random.chance(0.5) ? forest.depth(parent) : Number.POSITIVE_INFINITY);
    if (old === undefined) return undefined;
    const wraps = afresh || random.chance(0.5);
    const keeps = !afresh && forest.size(parent) + 2 <= this.maxSize && random.chance(0.8);
    const type = wraps ? this.wrap(typeOf(forest, old), keeps ? old : undefined, afresh) : typeOf(forest, old);
    if (type === undefined) return undefined;
    const current = wraps ? stock.draw(random, type)?.behavior : stock.sample.of(old);
    const subtree = current && this.subtreeFor(type, current, wraps ? undefined : current);
    if (subtree === undefined) return undefined;
    const { targets, tunable, numeric } = this.survey;
    // A new top would lose to the tuned programs around it.
    return afresh && numeric
      ? tuneConstants(stock.sample, targets, tunable, hole.filled(subtree))
      : hole.filled(subtree);
  }

  /** A program that is right on the whole sample, if two subtrees complete the top of this one, or a new top. */
  exact(parent: Node): Node | undefined {
    const { hole, random, stock, survey } = this;
    const { forest } = stock.sample;
    const old = random.chance(0.5) ? parent : this.open(parent, SHALLOW + 1);
    let type = old === undefined ? undefined : typeOf(forest, old);
    for (let levels = random.int(old === parent ? 3 : 2); levels > 0 && type !== undefined; levels--)
      type = this.wrap(type, undefined, true);
    if (type === undefined) return undefined;
    const { arithmetic, real } = survey.types[type];
    const [first, second] = [stock.small(random, type), stock.draw(random, type)];
    if (!first || !second || Object.keys(arithmetic).length === 0) return undefined;
    const wishes = (real ? exactWishes : secantWishes)(hole, first.behavior, second.behavior, survey.targets);
    const pair = 2 * wishes.length > stock.sample.size ? findPair(random, stock, type, arithmetic, wishes) : undefined;
    return pair === undefined ? undefined : hole.filled(pair);
  }

  /** Makes a subtree the hole, and gives it. It is on the way to a node drawn at random, above a level drawn so too. */
  private open(root: Node, levels: number): Node | undefined {
    const { hole, random } = this;
    const { forest } = hole.sample;
    let node = root;
    let left = Number.isFinite(levels) ? random.int(levels) : levels;
    for (let ahead = random.int(forest.size(root)); ahead-- > 0 && left-- > 0; ) {
      let slot = 0;
      while (ahead >= forest.size(forest.child(node, slot))) ahead -= forest.size(forest.child(node, slot++));
      if (!hole.enterChild(node, slot)) return undefined;
      node = forest.child(node, slot);
    }
    return node;
  }

  /** Puts a new function in the hole, with `old` as an argument if it fits. Gives the type of the new hole. */
  private wrap(type: Type, old?: Node, small = false): Type | undefined {
    const { hole, random, stock } = this;
    const { forest } = stock.sample;
    const { types } = forest.primitives;
    const functions = types.within(Number.POSITIVE_INFINITY).functions[type];
    if (functions.length === 0) return undefined;
    const { choices } = this.survey.types[type];
    const choice = old !== undefined && choices.length > 0 && random.chance(0.4) ? random.pick(choices) : undefined;
    const symbol = choice?.symbol ?? random.pick(functions);
    const parameters = types.parameters[symbol];
    const open = choice?.slot ?? random.int(parameters.length);
    const alike = [...parameters.keys()].filter((slot) => slot !== open && parameters[slot] === type);
    const kept = old !== undefined && alike.length > 0 ? random.pick(alike) : open;
    const children: Node[] = [];
    for (const [slot, parameter] of parameters.entries()) {
      if (slot === open || slot === kept) {
        children.push(old ?? 0);
        continue;
      }
      const { constant } = this.survey.types[parameter];
      if (small && constant >= 0 && random.chance(0.5)) {
        children.push(forest.addConstant(forest.primitives.all[constant].draw?.(random) ?? 1, 0, constant));
        continue;
      }
      const complement = old !== undefined && kept !== open && parameter === type && this.complementOf(old);
      const entry = complement || (small ? stock.small(random, parameter) : stock.draw(random, parameter));
      if (!entry) return undefined;
      children.push(nodeOf(forest, entry));
    }
    return hole.enter(symbol, children, open) ? parameters[open] : undefined;
  }

  /** For the other branch of a choice: the subtree that is right most often where this one is wrong. */
  private complementOf(old: Node): Scan["best"] {
    const { sample } = this.stock;
    const type = typeOf(sample.forest, old);
    const behavior = sample.of(old);
    if (!behavior || this.survey.types[type].binary) return undefined;
    const unmet = this.wishesFor(type, behavior).filter(({ at, value }) => !agree(behavior.codes[at], value));
    const wishes = this.some(unmet);
    return this.scan(type, undefined, (scan, shelf, end) => scan.byMisses(shelf, end, wishes)).best;
  }

  private subtreeFor(type: Type, current: Behavior, old?: Behavior): Node | undefined {
    const { hole, random, survey } = this;
    const { forest } = hole.sample;
    const { binary, arithmetic, constant } = survey.types[type];
    const { real } = survey.types[forest.primitives.types.root];
    const nearer = survey.numeric && random.chance(real ? 0.9 : 0.3);
    if (binary && bitsOf(current)) {
      const wishes = bitWishes(hole, current, survey.targets, nearer);
      const { best } = this.scan(type, old, (scan, shelf, end) => wishes && scan.byBits(shelf, end, wishes));
      return best && nodeOf(forest, best);
    }
    const all = this.wishesFor(type, current);
    if (all.length === 0) return undefined;
    if (nearer && constant >= 0 && arithmetic.product !== undefined && random.chance(hole.size <= SHALLOW ? 0.8 : 0.5))
      return this.weightedSum(type, arithmetic.product, all);
    const wishes = this.some(all);
    const method = nearer && current.values instanceof Float64Array ? "byDistance" : "byMisses";
    const { best } = this.scan(type, old, (scan, shelf, end) => scan[method](shelf, end, wishes));
    return best && nodeOf(forest, best);
  }

  /** Matching pursuit: each term is the multiple of a subtree that best meets what the earlier ones left. */
  private weightedSum(type: Type, product: number, all: Wish[]): Node | undefined {
    const { random, hole } = this;
    const { forest } = hole.sample;
    const { arithmetic, constant } = this.survey.types[type];
    const terms = arithmetic.sum !== undefined && hole.size <= SHALLOW ? 1 + random.int(MOST_TERMS) : 1;
    const shifted = arithmetic.sum !== undefined && (terms > 1 || random.chance(0.5));
    let wishes = this.some(all, terms);
    let offset = 0;
    const parts: Node[] = [];
    while (parts.length < terms) {
      const read = (scan: Scan, shelf: Shelf, end: number): void => {
        if (terms === 1 || shelf === this.stock.library.shelves[type])
          scan.byMultiple(shelf, terms > 1 ? end >> 1 : end, wishes, shifted);
      };
      const { best, factor, shift } = this.scan(type, undefined, read);
      if (!best) break;
      parts.push(forest.add(product, [forest.addConstant(factor, 0, constant), nodeOf(forest, best)]));
      offset += shift;
      wishes = wishes.map(({ at, value, slope }) => ({
        at,
        value: value - factor * best.behavior.codes[at] - shift,
        slope,
      }));
    }
    if (!shifted || parts.length === 0 || !Number.isFinite(offset)) return parts[0];
    return parts.reduce(
      (sum, part) => forest.add(arithmetic.sum as number, [sum, part]),
      forest.addConstant(offset, 0, constant),
    );
  }

  private wishesFor(type: Type, current: Behavior): Wish[] {
    const { hole, stock, survey } = this;
    const other = stock.draw(this.random, type)?.behavior ?? current;
    const { targets } = survey;
    if (survey.numeric && current.values instanceof Float64Array) {
      const exactly =
        survey.types[type].real && hole.depth <= SHALLOW && (hole.size <= SHALLOW || this.random.chance(0.5));
      return (exactly ? exactWishes : secantWishes)(hole, current, other, targets);
    }
    const isOutput = type === hole.sample.forest.primitives.types.root;
    return triedWishes(hole, isOutput ? [targets, current, other] : [current, other], targets);
  }

  /** Few wishes make a quick scan, and different ones give different grafts. */
  private some(wishes: Wish[], times = 1): Wish[] {
    const count = Math.min(wishes.length, times * (8 << this.random.int(2)));
    for (let index = 0; index < count; index++) {
      const drawn = index + this.random.int(wishes.length - index);
      [wishes[index], wishes[drawn]] = [wishes[drawn], wishes[index]];
    }
    return wishes.slice(0, count);
  }

  /** Reads the population's subtrees and the library's, of which it often takes only the smaller ones. */
  private scan(type: Type, old: Behavior | undefined, read: (scan: Scan, shelf: Shelf, end: number) => void): Scan {
    const { random, stock } = this;
    const scan = new Scan(random, this.maxSize - this.hole.size, old);
    const [library, evolved] = [stock.library.shelves[type], stock.evolved[type]];
    read(scan, library, Math.min(library.scanned, 64 << random.int(6)));
    read(scan, evolved, evolved.scanned);
    return scan;
  }
}
