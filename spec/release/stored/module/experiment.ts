import { Cursor, defineExperiment, defineMeasure, defineProblem, fullTree, grafter, islands, type Mutation, mean, mergeTallies, Points, tallyBy, typeOf } from "skerry";
import { target } from "./target.ts";

const sprout: Mutation = (forest, limits) => {
  const leaves = new Points(forest, (node) => forest.arity(node) === 0);
  const point = new Cursor(forest);
  const graft = grafter(forest, limits);
  return (random, parent) => {
    leaves.draw(random, point, parent);
    return graft(parent, point, fullTree(forest, random, 2, typeOf(forest, point.node)));
  };
};

export default defineExperiment({
  problem: defineProblem({
    cases: [-2, -1, 0, 1, 2, 3],
    terminals: { x: (x) => x },
    functions: { "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b },
    constants: (random) => random.int(4),
    error: (output, x) => Math.abs(output - target(x)),
  }),
  model: islands({ count: 2, migration: { every: 3 } }),
  mutation: sprout,
  crossoverRate: 0.6,
  mutationRate: 0.3,
  measures: [
    defineMeasure({
      name: "meanDepth",
      meaning: "How deep the programs are",
      summarize: ({ forest, roots }) => tallyBy(roots, (root) => forest.depth(root)),
      merge: mergeTallies,
      value: mean,
    }),
  ],
  population: 30,
  generations: 10,
  seed: 22,
});
