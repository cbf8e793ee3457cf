// A measure is a summary of one actor's individuals, and a way to merge summaries.
import { ant, defineMeasure, entropy, evolve, mergeTallies, tallyBy } from "skerry";

const rootEntropy = defineMeasure({
  name: "rootEntropy",
  meaning: "How evenly the programs spread over the primitives at their roots",
  summarize: ({ forest, roots }) => tallyBy(roots, (root) => forest.symbol(root)),
  merge: mergeTallies,
  value: entropy,
});

for await (const { generation, measures } of evolve({
  problem: ant(),
  preset: "folino",
  measures: [rootEntropy],
  generations: 15,
  seed: 1,
})) {
  console.log(generation, measures.rootEntropy.toFixed(3));
}
