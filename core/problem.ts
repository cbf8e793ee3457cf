import { z } from "zod";
import type { Awaitable } from "./awaitable.ts";
import type { Subtrees } from "./evaluation/subtrees.ts";
import { shaped } from "./parts/options.ts";
import type { ColumnHeading } from "./population/columns.ts";
import type { Portrait } from "./portrait.ts";
import type { Forest, Node } from "./program/forest.ts";
import type { PrimitiveSet } from "./program/primitives.ts";
import type { Program } from "./program/program.ts";
import type { Random } from "./random.ts";

/** Which of a problem's cases to score on. With nothing set, all of them. */
export interface CaseChoice {
  /** For a problem that `varies`. */
  readonly generation?: number;
  /** Places among all the cases, for a problem with `sampling`. */
  readonly sample?: Int32Array;
  readonly heldOut?: boolean;
}

/** What an evaluation finds besides the fitness. It travels, so it is plain data. */
export interface Details {
  /** Case by case. Given here, they need not be worked out again by `cases`. */
  readonly errors?: Float64Array;
  readonly outputs?: Float64Array;
  /** By name, the values of the problem's `columns`. Those left out are NaN. */
  readonly columns?: Readonly<Record<string, readonly number[]>>;
  readonly timedOut?: boolean;
}

/** Programs whose fitness is not known yet. They are distinct nodes. */
export interface Batch {
  readonly roots: Int32Array;
  /** To be filled in. NaN or an infinity marks a program as invalid. */
  readonly fitness: Float64Array;
  /** May be filled in, place by place. */
  readonly details?: Details[];
  /** Whether the run reads per-case errors. */
  readonly wantsCases?: boolean;
  readonly choice?: CaseChoice;
  /** Aborted when the batch is no longer wanted. */
  readonly signal?: AbortSignal;
}

export interface EvaluatorOptions {
  /** It checks a result, so it must neither use nor change values that other evaluators have kept. */
  readonly fresh?: boolean;
  /** The same object for all the evaluators of one run on one thread, as a key to what they share. */
  readonly run?: object;
}

export type Evaluator = (batch: Batch) => Awaitable<void>;

/** A program's behaviour case by case: one row for each root, all of one length, which the engine may keep. */
export interface CaseEvaluator {
  /** 0 where a case is solved, and more the further off it is. */
  errors(roots: Int32Array): Float64Array[];
  /** What the program answers. @default its errors */
  outputs?(roots: Int32Array): Float64Array[];
  /** Lets a search compare subtrees by their values, and work out which one a program lacks. */
  readonly subtrees?: Subtrees;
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
  /** The population that the folino preset gives this problem. @default 500 */
  readonly population?: number;
  /**
   * Set if its programs gain nothing from being scored together. The engine then hands them out a few at a time and, if
   * the evaluator gives promises, has this many batches of `batchSize` (default 1) under way in a process.
   */
  readonly concurrency?: number;
  readonly batchSize?: number;
  /** Set if its evaluator is known to give promises. Its `cases` then cannot answer, so it gives `details` instead. */
  readonly awaited?: boolean;
  /** @internal Whether per-case errors that a run has not kept would take another simulation, which may be awaited. */
  readonly simulated?: boolean;
  /** Whether a fitness takes so long that the default search should be a short one. @default `awaited` */
  readonly slow?: boolean;
  /** Whether fitness depends on the generation: around a fixed whole of `"cases"`, or as a moving `"target"`. */
  readonly varies?: "cases" | "target";
  /** Each generation is scored on this share of the cases. It needs `varies: "cases"` and `caseCount`. */
  readonly sampling?: { readonly share: number; readonly informed: boolean };
  /** Whether it has held-out cases, on which each best is scored too. */
  readonly heldOut?: boolean;
  /** Numbers that its evaluator gives for each program, and that the population then carries. The first objective among them is the fitness. */
  readonly columns?: readonly ColumnHeading[];
  /** How many cases there are in all, where that is known beforehand. */
  readonly caseCount?: number;
  /** The milliseconds within which its evaluator is sure to have scored one program, or timed it out. */
  readonly timeLimit?: number;
  evaluator(forest: Forest, seed: number, options?: EvaluatorOptions): Evaluator;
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

/** Cases that vary have no one sample to follow subtrees on. */
export function subtreesOf(problem: Problem, forest: Forest, seed: number): Subtrees | undefined {
  return problem.varies ? undefined : problem.cases?.(forest, seed).subtrees;
}
