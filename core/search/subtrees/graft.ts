import type { Node } from "../../program/forest.ts";
import type { Type } from "../../program/type-system.ts";
import { typeOf } from "../../program/typing.ts";
import type { Random } from "../../random.ts";
import { findPair } from "./arithmetic.ts";
import { type Behavior, bitsOf } from "./behavior.ts";
import { BestMatch } from "./best-match.ts";
import { Context } from "./context.ts";
import {
  agree,
  type DesiredOutput,
  desiredBits,
  desiredBySecant,
  desiredByTrial,
  desiredExactly,
} from "./desired-outputs.ts";
import type { KnownSubtrees } from "./known-subtrees.ts";
import { nodeOf, type SubtreeTable } from "./subtree-table.ts";
import type { Traits } from "./traits.ts";
import { tuneConstants } from "./tuning.ts";

const MOST_TERMS = 4;
/** Exact desired outputs pay only this near the root. */
const SHALLOW = 3;

/** Takes a subtree out of a program, and puts in its place the known subtree that rights the most. */
export class Grafter {
  private readonly known: KnownSubtrees;
  private readonly traits: Traits;
  private readonly random: Random;
  private readonly maxSize: number;
  private readonly context: Context;

  /** It makes one graft. */
  constructor(known: KnownSubtrees, traits: Traits, random: Random, maxSize: number) {
    this.known = known;
    this.traits = traits;
    this.random = random;
    this.maxSize = maxSize;
    this.context = new Context(known.sample);
  }

  /** The program with the best subtree in the place of one of its own, or in a new function around that. */
  best(parent: Node): Node | undefined {
    const { context, random, known } = this;
    const { forest } = known.sample;
    const afresh = random.chance(this.traits.tunable.includes(true) ? 0.2 : 0.05);
    const old = afresh
      ? parent
      : this.open(parent, random.chance(0.5) ? forest.depth(parent) : Number.POSITIVE_INFINITY);
    if (old === undefined) return undefined;
    const wraps = afresh || random.chance(0.5);
    const keeps = !afresh && forest.size(parent) + 2 <= this.maxSize && random.chance(0.8);
    const type = wraps ? this.wrap(typeOf(forest, old), keeps ? old : undefined, afresh) : typeOf(forest, old);
    if (type === undefined) return undefined;
    const current = wraps ? known.draw(random, type)?.behavior : known.sample.of(old);
    const subtree = current && this.subtreeFor(type, current, wraps ? undefined : current);
    if (subtree === undefined) return undefined;
    const { targets, tunable, numeric } = this.traits;
    // A new top would lose to the tuned programs around it.
    return afresh && numeric
      ? tuneConstants(known.sample, targets, tunable, context.filled(subtree))
      : context.filled(subtree);
  }

  /** A program that is right on the whole sample, if two subtrees complete the top of this one, or a new top. */
  exact(parent: Node): Node | undefined {
    const { context, random, known, traits } = this;
    const { forest } = known.sample;
    const old = random.chance(0.5) ? parent : this.open(parent, SHALLOW + 1);
    let type = old === undefined ? undefined : typeOf(forest, old);
    for (let levels = random.int(old === parent ? 3 : 2); levels > 0 && type !== undefined; levels--)
      type = this.wrap(type, undefined, true);
    if (type === undefined) return undefined;
    const { arithmetic, real } = traits.types[type];
    const [first, second] = [known.small(random, type), known.draw(random, type)];
    if (!first || !second || Object.keys(arithmetic).length === 0) return undefined;
    const desired = (real ? desiredExactly : desiredBySecant)(context, first.behavior, second.behavior, traits.targets);
    const pair =
      2 * desired.length > known.sample.size ? findPair(random, known, type, arithmetic, desired) : undefined;
    return pair === undefined ? undefined : context.filled(pair);
  }

  /** Takes a subtree out, and gives it. It is on the way to a node drawn at random, above a level drawn so too. */
  private open(root: Node, levels: number): Node | undefined {
    const { context, random } = this;
    const { forest } = context.sample;
    let node = root;
    let left = Number.isFinite(levels) ? random.int(levels) : levels;
    for (let ahead = random.int(forest.size(root)); ahead-- > 0 && left-- > 0; ) {
      let slot = 0;
      while (ahead >= forest.size(forest.child(node, slot))) ahead -= forest.size(forest.child(node, slot++));
      if (!context.enterChild(node, slot)) return undefined;
      node = forest.child(node, slot);
    }
    return node;
  }

  /** Adds a function to the context, with `old` as an argument if it fits. Gives the type that is then missing. */
  private wrap(type: Type, old?: Node, small = false): Type | undefined {
    const { context, random, known } = this;
    const { forest } = known.sample;
    const { types } = forest.primitives;
    const functions = types.within(Number.POSITIVE_INFINITY).functions[type];
    if (functions.length === 0) return undefined;
    const { choices } = this.traits.types[type];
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
      const { constant } = this.traits.types[parameter];
      if (small && constant >= 0 && random.chance(0.5)) {
        children.push(forest.addConstant(forest.primitives.all[constant].draw?.(random) ?? 1, 0, constant));
        continue;
      }
      const complement = old !== undefined && kept !== open && parameter === type && this.complementOf(old);
      const entry = complement || (small ? known.small(random, parameter) : known.draw(random, parameter));
      if (!entry) return undefined;
      children.push(nodeOf(forest, entry));
    }
    return context.enter(symbol, children, open) ? parameters[open] : undefined;
  }

  /** For the other branch of a choice: the subtree that is right most often where this one is wrong. */
  private complementOf(old: Node): BestMatch["best"] {
    const { sample } = this.known;
    const type = typeOf(sample.forest, old);
    const behavior = sample.of(old);
    if (!behavior || this.traits.types[type].binary) return undefined;
    const unmet = this.desiredFor(type, behavior).filter(({ at, value }) => !agree(behavior.codes[at], value));
    const desired = this.some(unmet);
    return this.search(type, undefined, (match, table, end) => match.byMisses(table, end, desired)).best;
  }

  private subtreeFor(type: Type, current: Behavior, old?: Behavior): Node | undefined {
    const { context, random, traits } = this;
    const { forest } = context.sample;
    const { binary, arithmetic, constant } = traits.types[type];
    const { real } = traits.types[forest.primitives.types.root];
    const nearer = traits.numeric && random.chance(real ? 0.9 : 0.3);
    if (binary && bitsOf(current)) {
      const desired = desiredBits(context, current, traits.targets, nearer);
      const { best } = this.search(type, old, (match, table, end) => desired && match.byBits(table, end, desired));
      return best && nodeOf(forest, best);
    }
    const all = this.desiredFor(type, current);
    if (all.length === 0) return undefined;
    if (
      nearer &&
      constant >= 0 &&
      arithmetic.product !== undefined &&
      random.chance(context.size <= SHALLOW ? 0.8 : 0.5)
    )
      return this.weightedSum(type, arithmetic.product, all);
    const desired = this.some(all);
    const method = nearer && current.values instanceof Float64Array ? "byDistance" : "byMisses";
    const { best } = this.search(type, old, (match, table, end) => match[method](table, end, desired));
    return best && nodeOf(forest, best);
  }

  /** Matching pursuit: each term is the multiple of a subtree that best meets what the earlier ones left. */
  private weightedSum(type: Type, product: number, all: DesiredOutput[]): Node | undefined {
    const { random, context } = this;
    const { forest } = context.sample;
    const { arithmetic, constant } = this.traits.types[type];
    const terms = arithmetic.sum !== undefined && context.size <= SHALLOW ? 1 + random.int(MOST_TERMS) : 1;
    const shifted = arithmetic.sum !== undefined && (terms > 1 || random.chance(0.5));
    let desired = this.some(all, terms);
    let offset = 0;
    const parts: Node[] = [];
    while (parts.length < terms) {
      const read = (match: BestMatch, table: SubtreeTable, end: number): void => {
        if (terms === 1 || table === this.known.library.tables[type])
          match.byMultiple(table, terms > 1 ? end >> 1 : end, desired, shifted);
      };
      const { best, factor, shift } = this.search(type, undefined, read);
      if (!best) break;
      parts.push(forest.add(product, [forest.addConstant(factor, 0, constant), nodeOf(forest, best)]));
      offset += shift;
      desired = desired.map(({ at, value, slope }) => ({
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

  private desiredFor(type: Type, current: Behavior): DesiredOutput[] {
    const { context, known, traits } = this;
    const other = known.draw(this.random, type)?.behavior ?? current;
    const { targets } = traits;
    if (traits.numeric && current.values instanceof Float64Array) {
      const exactly =
        traits.types[type].real && context.depth <= SHALLOW && (context.size <= SHALLOW || this.random.chance(0.5));
      return (exactly ? desiredExactly : desiredBySecant)(context, current, other, targets);
    }
    const isOutput = type === context.sample.forest.primitives.types.root;
    return desiredByTrial(context, isOutput ? [targets, current, other] : [current, other], targets);
  }

  /** Few desired outputs make a quick search, and different ones give different grafts. */
  private some(desired: DesiredOutput[], times = 1): DesiredOutput[] {
    const count = Math.min(desired.length, times * (8 << this.random.int(2)));
    for (let index = 0; index < count; index++) {
      const drawn = index + this.random.int(desired.length - index);
      [desired[index], desired[drawn]] = [desired[drawn], desired[index]];
    }
    return desired.slice(0, count);
  }

  /** Reads the population's subtrees and the library's, of which it often takes only the smaller ones. */
  private search(
    type: Type,
    old: Behavior | undefined,
    read: (match: BestMatch, table: SubtreeTable, end: number) => void,
  ): BestMatch {
    const { random, known } = this;
    const match = new BestMatch(random, this.maxSize - this.context.size, old);
    const [library, evolved] = [known.library.tables[type], known.evolved[type]];
    read(match, library, Math.min(library.searchable, 64 << random.int(6)));
    read(match, evolved, evolved.searchable);
    return match;
  }
}
