import { z } from "zod";
import { numberBetween, wholeNumber } from "../parts/options.ts";
import { configurationOf, definePart } from "../parts/part.ts";
import type { Forest, Node } from "./forest.ts";
import { Overlay, Weights } from "./overlay.ts";

/** How far apart two programs of one forest are. Setting it up again for the same forest is cheap. */
export type Distance = (forest: Forest) => (a: Node, b: Node) => number;

function editWeights(forest: Forest): Weights {
  return forest.cached("editWeights", () => new Weights(forest, { power: 1, falloff: 2 }));
}

/** One walk finds both edit distances. It remembers its last comparisons, so each `purpose` has a walk of its own. */
export function editOverlay(forest: Forest, purpose = "pairs"): Overlay {
  return forest.cached(`editOverlay ${purpose}`, () => new Overlay(editWeights(forest)));
}

/** Burke et al.'s edit distance 1, after de Jong: differing labels where both trees have a node, over the smaller size. */
export const overlapDistance = definePart({
  role: "distance",
  name: "overlapDistance",
  description: "The share of differing labels where both trees have a node",
  create: (): Distance => (forest) => {
    const overlay = editOverlay(forest);
    return (a, b) => overlay.overlap(a, b);
  },
});

/** Burke et al.'s edit distance 2: d = [labels differ] + ½ Σ d(children), where a missing child differs from every label. */
export const depthWeightedDistance = definePart({
  role: "distance",
  name: "depthWeightedDistance",
  description: "Differing labels, which count half as much at each level down",
  create: (): Distance => (forest) => {
    const overlay = editOverlay(forest);
    return (a, b) => overlay.weighted(a, b);
  },
});

export const ekartNemethOptions = z.strictObject({
  /** Each level counts 1/k of the one above. @default 2 */
  k: numberBetween(1, 1000).default(2),
  /** The power of a difference in codes. @default 1 */
  z: wholeNumber(1, 16).default(1),
  /** Codes by primitive name. @default each primitive's place in its set, from 1 */
  codes: z.record(z.string(), numberBetween(0, 1e6)).default({}),
});
export type EkartNemethOptions = z.output<typeof ekartNemethOptions>;

function codeWeights(forest: Forest, options: EkartNemethOptions): Weights {
  return forest.cached(`codeWeights ${JSON.stringify(options)}`, ({ primitives }) => {
    const codes = primitives.all.map(({ name }, symbol) =>
      Object.hasOwn(options.codes, name) ? options.codes[name] : symbol + 1,
    );
    return new Weights(forest, { codes, power: options.z, falloff: options.k });
  });
}

/** The Ekárt–Németh distance from each program to the empty tree, whose code is 0. */
export function originDistances(forest: Forest, roots: Int32Array, options: EkartNemethOptions): Float64Array {
  const values = codeWeights(forest, options).all();
  const distances = new Float64Array(roots.length);
  for (let index = 0; index < roots.length; index++) distances[index] = values[roots[index]];
  return distances;
}

/** Ekárt and Németh's distance: d = |code(a) − code(b)|^z + (1/k) Σ d(children). Constants share one code. */
export const ekartNemethDistance = definePart({
  role: "distance",
  name: "ekartNemethDistance",
  description: "Differences in the nodes' codes, which count less at each level down",
  schema: ekartNemethOptions,
  create:
    (options): Distance =>
    (forest) => {
      const overlay = forest.cached(
        `codeOverlay ${JSON.stringify(options)}`,
        () => new Overlay(codeWeights(forest, options)),
      );
      return (a, b) => overlay.weighted(a, b);
    },
});

/** Those of the two distances that are weighted sums over the nodes. */
export function weightsOf(distance: Distance, forest: Forest): Weights | undefined {
  const { factory, options } = configurationOf(distance) ?? {};
  if (factory === ekartNemethDistance) return codeWeights(forest, options as EkartNemethOptions);
  return factory === depthWeightedDistance ? editWeights(forest) : undefined;
}
