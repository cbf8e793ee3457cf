import { z } from "zod";
import type { Awaitable } from "./awaitable.ts";
import { shaped } from "./parts/options.ts";
import type { Portrait } from "./portrait.ts";
import type { Forest, Node } from "./program/forest.ts";
import type { PrimitiveSet } from "./program/primitives.ts";
import type { Program } from "./program/program.ts";
import type { Random } from "./random.ts";

/** The programs of one generation whose fitness is not known yet. They are distinct nodes. */
export interface Batch {
  readonly roots: Int32Array;
  /** To be filled in. NaN or an infinity marks a program as invalid. */
  readonly fitness: Float64Array;
}

export type Evaluator = (batch: Batch) => Awaitable<void>;

/** A program's behaviour case by case: one row for each root, all of one length, which the engine may keep. */
export interface CaseEvaluator {
  /** 0 where a case is solved, and more the further off it is. */
  errors(roots: Int32Array): Float64Array[];
  /** What the program answers. @default its errors */
  outputs?(roots: Int32Array): Float64Array[];
}

/** Local search or repair: gives the program to use in place of a new one, which may be that one. */
export type Refiner = (random: Random, root: Node) => Node;

/**
 * The methods are called once for each actor. What they return must be pure functions of the program and the run's
 * seed, bit for bit, whatever else is in a batch or was evaluated before.
 */
export interface Problem {
  readonly name: string;
  readonly primitives: PrimitiveSet;
  /** Whether higher fitness is better. Operators and measures then see it negated, so for them lower always is. */
  readonly maximize?: boolean;
  /** A fitness this good or better solves the problem. @default the `floor` when minimizing, or else none */
  readonly goal?: number;
  /** The lowest fitness that there can be, where that is known, such as 0 for a sum of errors. */
  readonly floor?: number;
  /** @internal Whether its definition gives a budget to a cache that it does not have, which a new run refuses. */
  readonly cacheUnused?: boolean;
  /** The population that the default preset gives this problem. @default 500 */
  readonly population?: number;
  /** With `fresh`, which checks a result, it must neither use nor change values that other evaluators have kept. */
  evaluator(forest: Forest, seed: number, options?: { readonly fresh?: boolean }): Evaluator;
  /** For the selections and measures that need `"cases"`. */
  cases?(forest: Forest, seed: number): CaseEvaluator;
  /** What a program does, for the dashboard to draw. @default its per-case errors, if the problem has `cases` */
  portray?(program: Program, seed: number): Portrait;
  refiner?(forest: Forest, seed: number): Refiner;
}

export const problemSchema = shaped<Problem>(
  { name: z.string(), primitives: z.object({ all: z.array(z.unknown()) }), evaluator: z.function() },
  "a problem, such as ant()",
);

/** Turns the problem's fitness into the engine's, where lower is better, and back again. */
export function oriented({ maximize }: Problem, fitness: number): number {
  return maximize ? 0 - fitness : fitness;
}

/** @param fitness As the engine has it. */
export function solves(problem: Problem, fitness: number): boolean {
  const { goal, floor, maximize } = problem;
  return goal === undefined ? !maximize && fitness === floor : fitness <= oriented(problem, goal);
}

export function hasGoal({ goal, floor, maximize }: Problem): boolean {
  return goal !== undefined || (floor !== undefined && !maximize);
}
