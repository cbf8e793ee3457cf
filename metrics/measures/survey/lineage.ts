import { builtInMeasure } from "../built-in.ts";
import { distinct, mergeTallies, tally } from "../tally.ts";
import { mergeTagSets, tagCount, tagsOf } from "./summaries/tag-set.ts";

/** McPhee and Hopper's founders that are still reached by following the parents that gave the root. */
export const rootAncestors = builtInMeasure({
  name: "rootAncestors",
  meaning: "How many initial individuals still have a descendant, by way of the root",
  needs: ["ancestors"],
  summarize: ({ ancestors }) => tally(new Float64Array(ancestors ?? [])),
  merge: mergeTallies,
  value: distinct,
});

/** McPhee and Hopper's nodes of generation 0 that still have a copy. A node that a mutation made has no tag. */
export const nodeTags = builtInMeasure({
  name: "nodeTags",
  meaning: "How many nodes of the initial population still have a copy",
  needs: ["tags"],
  summarize: ({ forest, roots }) => tagsOf(forest, roots),
  merge: mergeTagSets,
  value: tagCount,
});
