import { startHelper } from "#platform/workers";
import type { Problem } from "../../../core/problem.ts";
import { sharedColumn } from "../../table/shared-columns.ts";
import type { RegressionPrimitives } from "../primitives.ts";
import { BUDGET, type Dataset } from "../run-tape.ts";
import { squaredError } from "../squared-error.ts";

/** With fewer, breeding is most of the work. */
const LEAST_ROWS = 2048;

export interface RowSplitting {
  /** An `evaluator` of the same results that splits the rows between so many threads. */
  evaluatorOn(threads: number): Problem["evaluator"];
  /** One of the table's columns as it is now, in the same shared memory each time. */
  shared(column: Float64Array): Float64Array;
}

export interface TableProblem extends Problem {
  readonly splitting?: RowSplitting;
}

/** Nothing, where it cannot be done or would not pay. */
export function rowSplitting(primitives: RegressionPrimitives, { inputs, target }: Dataset): RowSplitting | undefined {
  if (!startHelper || target.length < LEAST_ROWS) return undefined;
  const copies = new Map<Float64Array, Float64Array>();
  function shared(column: Float64Array): Float64Array {
    const earlier = copies.get(column);
    // The user may have changed the column since an earlier run.
    if (earlier !== column) earlier?.set(column);
    const copy = earlier ?? sharedColumn(column);
    copies.set(column, copy);
    return copy;
  }
  return {
    shared,
    evaluatorOn(threads) {
      const dataset = { inputs: inputs.map(shared), target: shared(target) };
      return (forest) => squaredError(forest, primitives, dataset, { ...BUDGET, threads });
    },
  };
}
