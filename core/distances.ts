import { z } from "zod";
import type { Forest, Node } from "./forest.ts";
import { NodeMemo } from "./node-memo.ts";
import { numberBetween, wholeNumber } from "./options.ts";
import { PairMemo } from "./pair-memo.ts";
import { definePart } from "./part.ts";
import { wholePower } from "./whole-power.ts";

/** How far apart two programs of one forest are. Setting it up again for the same forest is cheap. */
export type Distance = (forest: Forest) => (a: Node, b: Node) => number;

interface Overlay {
  /** What two different subtrees cost at their roots alone. */
  labels(a: Node, b: Node): number;
  /** How much less a child counts than its parent. */
  readonly falloff: number;
  /** What a subtree costs that has nothing opposite it. */
  unpaired(node: Node): number;
}

/** Lays two trees over each other at the root, pairs children left to right, and adds up where they differ. */
function overlay(forest: Forest, { labels, falloff, unpaired }: Overlay): (a: Node, b: Node) => number {
  const known = new PairMemo(forest);
  return function distance(a: Node, b: Node): number {
    if (forest.same(a, b)) return 0;
    const remembered = known.get(a, b);
    if (!Number.isNaN(remembered)) return remembered;
    const arityA = forest.arity(a);
    const arityB = forest.arity(b);
    let below = 0;
    let slot = 0;
    for (; slot < arityA && slot < arityB; slot++) below += distance(forest.child(a, slot), forest.child(b, slot));
    for (; slot < arityA; slot++) below += unpaired(forest.child(a, slot));
    for (; slot < arityB; slot++) below += unpaired(forest.child(b, slot));
    return known.set(a, b, labels(a, b) + below / falloff);
  };
}

/** The distance to the empty tree: a node's own weight, plus its children's divided by `falloff`. */
function weigh(forest: Forest, own: (node: Node) => number, falloff: number): (node: Node) => number {
  const known = new NodeMemo(forest);
  return function weight(node: Node): number {
    if (!Number.isNaN(known.values[node])) return known.values[node];
    let below = 0;
    for (let slot = 0; slot < forest.arity(node); slot++) below += weight(forest.child(node, slot));
    known.values[node] = own(node) + below / falloff;
    return known.values[node];
  };
}

// Two different terminals of one symbol are constants of different values.
const labelsDiffer =
  (forest: Forest) =>
  (a: Node, b: Node): number =>
    forest.symbol(a) !== forest.symbol(b) || forest.arity(a) === 0 ? 1 : 0;

/** Burke et al.'s edit distance 1, after de Jong: differing labels where both trees have a node, over the smaller size. */
export const overlapDistance = definePart(
  "overlapDistance",
  z.strictObject({}),
  (): Distance => (forest) =>
    forest.cached("overlapDistance", () => {
      const differences = overlay(forest, { labels: labelsDiffer(forest), falloff: 1, unpaired: () => 0 });
      return (a: Node, b: Node): number => differences(a, b) / Math.min(forest.size(a), forest.size(b));
    }),
);

/** Burke et al.'s edit distance 2: d = [labels differ] + ½ Σ d(children), where a missing child differs from every label. */
export const depthWeightedDistance = definePart(
  "depthWeightedDistance",
  z.strictObject({}),
  (): Distance => (forest) =>
    forest.cached("depthWeightedDistance", () =>
      overlay(forest, { labels: labelsDiffer(forest), falloff: 2, unpaired: weigh(forest, () => 1, 2) }),
    ),
);

export const ekartNemethOptions = z.strictObject({
  /** Each level counts 1/k of the one above. @default 2 */
  k: numberBetween(1, 1000).default(2),
  /** The power of a difference in codes. @default 1 */
  z: wholeNumber(1, 16).default(1),
  /** Codes by primitive name. @default each primitive's place in its set, from 1 */
  codes: z.record(z.string(), numberBetween(0, 1e6)).default({}),
});
export type EkartNemethOptions = z.output<typeof ekartNemethOptions>;

function codesOf({ primitives }: Forest, { codes }: EkartNemethOptions): number[] {
  return primitives.all.map(({ name }, symbol) => (Object.hasOwn(codes, name) ? codes[name] : symbol + 1));
}

/** The Ekárt–Németh distance from a program to the empty tree, whose code is 0. */
export function originDistance(forest: Forest, options: EkartNemethOptions): (node: Node) => number {
  return forest.cached(`originDistance ${JSON.stringify(options)}`, () => {
    const weights = codesOf(forest, options).map((code) => wholePower(code, options.z));
    return weigh(forest, (node) => weights[forest.symbol(node)], options.k);
  });
}

/** Ekárt and Németh's distance: d = |code(a) − code(b)|^z + (1/k) Σ d(children). Constants share one code. */
export const ekartNemethDistance = definePart(
  "ekartNemethDistance",
  ekartNemethOptions,
  (options): Distance =>
    (forest) =>
      forest.cached(`ekartNemethDistance ${JSON.stringify(options)}`, () => {
        const codes = codesOf(forest, options);
        const labels = (a: Node, b: Node): number =>
          wholePower(Math.abs(codes[forest.symbol(a)] - codes[forest.symbol(b)]), options.z);
        return overlay(forest, { labels, falloff: options.k, unpaired: originDistance(forest, options) });
      }),
);
