import type { Forest, Node } from "../program/forest.ts";
import type { Cases } from "./cases.ts";
import type { Evaluation } from "./evaluation.ts";

/** 53 bits of a program's hash, which outlast compaction and mean the same in every forest. */
export function programKey(forest: Forest, root: Node): number {
  return forest.hashHigh(root) * 2 ** 21 + (forest.hashLow(root) >>> 11);
}

/**
 * Per-case rows from one generation's evaluations, by `programKey`. Those that were not recorded come from `others`.
 * @param shown Gives the row that the reader sees.
 */
export function recordedCases(
  forest: Forest,
  recorded: () => ReadonlyMap<number, Evaluation>,
  others: Cases,
  shown: (row: Float64Array) => Float64Array = (row) => row,
): Cases {
  const rows = (kind: keyof Cases) => (roots: ArrayLike<Node>) => {
    const evaluations = recorded();
    const found: Float64Array[] = [];
    for (let place = 0; place < roots.length; place++) {
      const evaluation = evaluations.get(programKey(forest, roots[place]));
      // A program that was timed out has no rows, and is invalid on every case.
      const row = evaluation?.[kind] ?? (evaluation?.timedOut ? invalidRow(evaluations) : undefined);
      if (!row) return others[kind](roots);
      found.push(shown(row));
    }
    return found;
  };
  return { errors: rows("errors"), outputs: rows("outputs") };
}

function invalidRow(evaluations: ReadonlyMap<number, Evaluation>): Float64Array {
  const cases = [...evaluations.values()].find(({ errors }) => errors)?.errors?.length;
  return new Float64Array(cases ?? 1).fill(Number.POSITIVE_INFINITY);
}
