import { z } from "zod";
import type { Forest } from "./forest.ts";
import { shaped } from "./options.ts";
import type { PrimitiveSet } from "./primitives.ts";

/** The programs of one generation whose fitness is not known yet. They are distinct. */
export interface Batch {
  readonly roots: Int32Array;
  /** For each program, the parent that gave its root, or `NO_NODE`. A hint: fitness must not depend on it. */
  readonly parents: Int32Array;
  /** To be filled in. Lower is better and 0 is ideal; NaN or an infinity marks a program as invalid. */
  readonly fitness: Float64Array;
}

export type Evaluator = (batch: Batch) => void;

export interface Problem {
  readonly name: string;
  readonly primitives: PrimitiveSet;
  /** The population that the default preset gives this problem. @default 500 */
  readonly population?: number;
  /**
   * Called once for each actor. Fitness must be a pure function of the program and the run's seed,
   * bit for bit, whatever else is in the batch or was evaluated before.
   */
  evaluator(forest: Forest, seed: number): Evaluator;
}

export const problemSchema = shaped<Problem>(
  { name: z.string(), primitives: z.object({ all: z.array(z.unknown()) }), evaluator: z.function() },
  "a problem, such as ant()",
);
