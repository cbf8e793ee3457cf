import { countOnes } from "../../core/count-ones.ts";
import type { Evaluator } from "../../core/problem.ts";
import type { Forest, Node } from "../../core/program/forest.ts";
import { type Answer, inputWords, type TruthTables, WORD_BITS } from "./cases.ts";
import type { Gate } from "./gates.ts";

/**
 * For problems whose truth table is a single word. Computing one is then cheaper than asking whether it is needed,
 * so each call sweeps up through all the nodes that are new, and gives every node's word.
 */
function sweeper(forest: Forest, gates: readonly Gate[]): () => Int32Array {
  const inputs = inputWords(forest.primitives.terminals.length, 0);
  let words = new Int32Array(forest.capacity);
  let swept = 0;
  forest.listen({
    grown(capacity) {
      const wider = new Int32Array(capacity);
      wider.set(words);
      words = wider;
    },
    compacted(survivors) {
      let kept = 0;
      for (; kept < survivors.length && survivors[kept] < swept; kept++) words[kept] = words[survivors[kept]];
      swept = kept;
    },
  });
  return () => {
    sweep(forest, gates, inputs, words, swept);
    swept = forest.count;
    return words;
  };
}

export function oneWordEvaluator(forest: Forest, gates: readonly Gate[], answer: Answer): Evaluator {
  const inputCount = forest.primitives.terminals.length;
  const answers = answer(inputWords(inputCount, 0));
  const currentWords = sweeper(forest, gates);
  return ({ roots, fitness }) => {
    const words = currentWords();
    for (let index = 0; index < roots.length; index++) {
      fitness[index] = countOnes(words[roots[index]] ^ answers) >> (WORD_BITS - inputCount);
    }
  };
}

export function oneWordTables(forest: Forest, gates: readonly Gate[]): TruthTables {
  const currentWords = sweeper(forest, gates);
  return (roots, visit) => {
    const words = currentWords();
    for (let index = 0; index < roots.length; index++) visit(index, 0, words[roots[index]]);
  };
}

function sweep(forest: Forest, gates: readonly Gate[], inputs: Int32Array, words: Int32Array, first: Node): void {
  for (let node = first; node < forest.count; node++) {
    const symbol = forest.symbol(node);
    if (symbol >= gates.length) {
      words[node] = inputs[symbol - gates.length];
      continue;
    }
    const { yes, no, negated } = gates[symbol];
    const test = words[forest.child(node, 0)];
    const ifOn = yes > 0 ? words[forest.child(node, yes)] : yes;
    const ifOff = no > 0 ? words[forest.child(node, no)] : no;
    words[node] = ((test & ifOn) | (~test & ifOff)) ^ negated;
  }
}
