import { InputError, OptionError } from "../input-error.ts";
import { grouped } from "../numbers.ts";
import { wholeNumber } from "../parts/options.ts";
import type { Forest, Node } from "../program/forest.ts";
import { type Limits, withinLimits } from "../program/limits.ts";
import { expansionFault } from "../program/trees/calls.ts";
import type { Type, TypeSystem } from "../program/type-system.ts";
import type { Random } from "../random.ts";

export type DepthRange = readonly [min: number, max: number];

/** The symbols that a method draws from, for a subtree of a type that may be `depth` deep. */
type Method = (types: TypeSystem, type: Type, depth: number) => readonly number[];

const grow: Method = (types, type, depth) => types.within(depth).all[type];

const full: Method = (types, type, depth) => {
  const { functions, all } = types.within(depth);
  return functions[type].length > 0 ? functions[type] : all[type];
};

const smallest: Method = (types, type, depth) => [types.within(depth).smallest[type].symbol];

/**
 * Koza's FULL: every terminal lies at `depth`. In a typed set a branch ends sooner where no function fits,
 * and a type that cannot be built so shallow gets the least depth that it can.
 */
export function fullTree(forest: Forest, random: Random, depth: number, type = forest.primitives.types.root): Node {
  return sprout(forest, random, full, type, Math.max(depth, forest.primitives.types.shallowest(type)));
}

/** Koza's GROW: any primitive that fits may stand anywhere above `depth`, the root included. */
export function grownTree(forest: Forest, random: Random, depth: number, type = forest.primitives.types.root): Node {
  return sprout(forest, random, grow, type, Math.max(depth, forest.primitives.types.shallowest(type)));
}

/** FULL or GROW with equal chance, at a depth drawn uniformly from the range. Each of several trees draws its own. */
export function rampedHalfAndHalf(forest: Forest, random: Random, [min, max]: DepthRange): Node {
  const { types, tuple } = forest.primitives;
  const ramped = (type: Type): Node => {
    const depth = min + random.int(max - min + 1);
    return (random.chance(0.5) ? fullTree : grownTree)(forest, random, depth, type);
  };
  return tuple < 0 ? ramped(types.root) : forest.add(tuple, types.parameters[tuple].map(ramped));
}

/** Ramped half-and-half within limits that some program meets. A tree past them is drawn again, a level shallower. */
export function foundingTree(forest: Forest, random: Random, [min, deepest]: DepthRange, limits: Limits): Node {
  for (let max = deepest; max >= 1; max--) {
    const root = rampedHalfAndHalf(forest, random, [Math.min(min, max), max]);
    if (withinLimits(forest, root, limits) && !expansionFault(forest, root)) return root;
  }
  const root = sprout(forest, random, smallest, forest.primitives.types.root, limits.maxDepth);
  const fault = expansionFault(forest, root);
  if (fault) throw new InputError(`even the smallest program is too large: ${fault}`);
  return root;
}

/** How many nodes FULL gives a program on average, for each depth from 0 to `deepest`. */
export function meanFullSizes(types: TypeSystem, deepest: number): number[] {
  const shallowest = types.shallowest(types.root);
  const sizes = meanSizes(full, types, Math.max(deepest, shallowest));
  return Array.from({ length: deepest + 1 }, (_, depth) => sizes[Math.max(depth, shallowest)][types.root]);
}

/** How many nodes GROW gives a subtree on average, of the type for which that is most. */
function meanGrownSize(types: TypeSystem, depth: number): number {
  return Math.max(...meanSizes(grow, types, depth)[depth]);
}

/** How deep a mutation may grow a new subtree. */
export const grownDepth = wholeNumber(1, 12);

const MOST_MEAN_GROWTH = 10_000;

/** With wide functions, GROW is exponential in the depth. */
export function checkGrowth(call: string, types: TypeSystem, depth: number): void {
  if (meanGrownSize(types, depth) <= MOST_MEAN_GROWTH) return;
  const growth = `new subtrees would average over ${grouped(MOST_MEAN_GROWTH)} nodes`;
  throw new OptionError(call, "depth", `must be less than ${depth} for these primitives: ${growth}`);
}

/** By depth, then type. */
function meanSizes(method: Method, types: TypeSystem, deepest: number): number[][] {
  const sizes = [types.names.map(() => 0)];
  for (let depth = 1; depth <= deepest; depth++) {
    const meanSize = (symbol: number): number =>
      types.parameters[symbol].reduce((sum, type) => sum + sizes[types.below(symbol, depth)][type], 1);
    sizes.push([]);
    // The root type comes last, as the root of several trees needs their sizes at this same depth.
    for (let type = types.names.length - 1; type >= 0; type--) {
      const symbols = method(types, type, depth);
      sizes[depth][type] = symbols.reduce((sum, symbol) => sum + meanSize(symbol) / symbols.length, 0);
    }
  }
  return sizes;
}

function sprout(forest: Forest, random: Random, method: Method, type: Type, depth: number): Node {
  const { all, types } = forest.primitives;
  const symbol = random.pick(method(types, type, depth));
  const { draw } = all[symbol];
  if (draw) return forest.addConstant(draw(random), 0, symbol);
  const parameters = types.parameters[symbol];
  const children: Node[] = [];
  const below = types.below(symbol, depth);
  for (let slot = 0; slot < parameters.length; slot++)
    children[slot] = sprout(forest, random, method, parameters[slot], below);
  return forest.add(symbol, children);
}
