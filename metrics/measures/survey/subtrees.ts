import type { Node } from "../../../core/program/forest.ts";
import type { Census } from "../../measure.ts";
import { builtInMeasure } from "../built-in.ts";
import { subtreesOf } from "./occurrences.ts";
import { HashCounter, type HashTally, mergeHashTallies } from "./summaries/hash-tally.ts";

export interface Subtrees {
  readonly terminals: HashTally;
  /** Those with a function at the root. */
  readonly branches: HashTally;
}

const bySubtree = {
  summarize({ forest, roots }: Census): Subtrees {
    const { nodes, occurrences } = subtreesOf(forest, roots);
    const tallyOf = (some: readonly Node[]): HashTally => {
      const counter = new HashCounter(some.length);
      for (const node of some) counter.add(forest.hashLow(node), forest.hashHigh(node), occurrences[node]);
      return counter.tally();
    };
    return {
      terminals: tallyOf(nodes.filter((node) => forest.arity(node) === 0)),
      branches: tallyOf(nodes.filter((node) => forest.arity(node) > 0)),
    };
  },
  merge: (a: Subtrees, b: Subtrees): Subtrees => ({
    terminals: mergeHashTallies(a.terminals, b.terminals),
    branches: mergeHashTallies(a.branches, b.branches),
  }),
};

const total = ({ counts }: HashTally): number => counts.reduce((sum, count) => sum + count, 0);

/** Keijzer's distinct subtrees / all subtrees, terminals counted. */
export const subtreeVariety = builtInMeasure({
  name: "subtreeVariety",
  meaning: "Different subtrees, as a share of all subtrees",
  ...bySubtree,
  value: ({ terminals, branches }) =>
    (terminals.counts.length + branches.counts.length) / (total(terminals) + total(branches)),
});

/** After Tackett. Terminals are left out, as one of them would always be the commonest. */
export const commonestSubtreeShare = builtInMeasure({
  name: "commonestSubtreeShare",
  meaning: "The share of all subtrees, terminals aside, that are copies of the commonest",
  ...bySubtree,
  value: ({ branches }) => branches.counts.reduce((most, count) => Math.max(most, count), 0) / total(branches),
});
