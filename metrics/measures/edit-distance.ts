import { editOverlay } from "../../core/program/distances.ts";
import type { Forest, Node } from "../../core/program/forest.ts";
import type { Overlay } from "../../core/program/overlay.ts";
import type { Briefing, Census } from "../measure.ts";
import { builtInMeasure } from "./built-in.ts";
import { type ExactMean, exactMeanOf, exactMeanValue, mergeExactMeans } from "./exact-mean.ts";

type Means = readonly [first: ExactMean, second: ExactMean];

/** An island is compared with its own best and then with the run's, and neither walk must forget for the other. */
function overlayFor(forest: Forest, generation: number, best: Node): Overlay {
  const first = forest.cached("firstBest", () => ({ generation: -1, best }));
  if (first.generation !== generation) [first.generation, first.best] = [generation, best];
  return editOverlay(forest, first.best === best ? "first best" : "second best");
}

const toTheBest = {
  needs: ["best"] as const,
  summarize({ forest, roots, generation }: Census, { best }: Briefing<undefined>): Means {
    const overlay = overlayFor(forest, generation, best);
    const distances = new Float64Array(roots.length);
    for (let index = 0; index < roots.length; index++) distances[index] = overlay.overlap(roots[index], best);
    const first = exactMeanOf(distances);
    for (let index = 0; index < roots.length; index++) distances[index] = overlay.weighted(roots[index], best);
    return [first, exactMeanOf(distances)];
  },
  merge: (a: Means, b: Means): Means => [mergeExactMeans(a[0], b[0]), mergeExactMeans(a[1], b[1])],
};

export const editDistance1 = builtInMeasure({
  name: "editDistance1",
  meaning: "The share of nodes in which a program differs from the best, on average",
  ...toTheBest,
  value: ([first]) => exactMeanValue(first),
});

export const editDistance2 = builtInMeasure({
  name: "editDistance2",
  meaning: "How far programs are from the best on average, counting most near the root",
  ...toTheBest,
  value: ([, second]) => exactMeanValue(second),
});
