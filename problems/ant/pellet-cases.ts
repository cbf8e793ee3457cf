import type { CaseEvaluator } from "../../core/problem.ts";
import type { Forest } from "../../core/program/forest.ts";
import { Simulation } from "./simulation.ts";
import { SkeletonMemo } from "./skeleton-memo.ts";
import type { World } from "./world.ts";

/** A case is a pellet, counted row by row. Its error is 1 if the ant misses it. */
export function pelletCases(forest: Forest, world: World, steps: number): CaseEvaluator {
  const { pellets, forward } = world;
  const simulation = new Simulation(forest, world, steps);
  const caseAt = new Int32Array(forward.length / 4);
  for (const [index, cell] of pellets.entries()) caseAt[cell] = index;
  return {
    errors(roots) {
      // Rows are large, so programs share them by skeleton only within a batch.
      const rows: Float64Array[] = [];
      const memo = new SkeletonMemo(forest, simulation, (missed) => {
        const { meals } = simulation;
        const row = new Float64Array(pellets.length).fill(1);
        for (let meal = 0; meal < pellets.length - missed; meal++) row[caseAt[meals[meal]]] = 0;
        return rows.push(row) - 1;
      });
      return Array.from(roots, (root) => rows[memo.resultOf(root)]);
    },
  };
}
