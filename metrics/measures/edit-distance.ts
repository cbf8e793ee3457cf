import { type Distance, depthWeightedDistance, overlapDistance } from "../../core/program/distances.ts";
import type { Measure } from "../measure.ts";
import { builtInMeasure } from "./built-in.ts";
import { type ExactMean, exactMeanBy, exactMeanValue, mergeExactMeans } from "./exact-mean.ts";

function meanDistanceToBest(distance: Distance): Omit<Measure<string, ExactMean>, "name" | "meaning"> {
  return {
    needs: ["best"],
    summarize({ forest, roots }, { best }) {
      const between = distance(forest);
      return exactMeanBy(roots, (root) => between(root, best));
    },
    merge: mergeExactMeans,
    value: exactMeanValue,
  };
}

export const editDistance1 = builtInMeasure({
  name: "editDistance1",
  meaning: "The share of nodes in which a program differs from the best, on average",
  ...meanDistanceToBest(overlapDistance()),
});

export const editDistance2 = builtInMeasure({
  name: "editDistance2",
  meaning: "How far programs are from the best on average, counting most near the root",
  ...meanDistanceToBest(depthWeightedDistance()),
});
