import { z } from "zod";
import type { Descriptors } from "../core/archive/descriptors.ts";
import type { Cases } from "../core/evaluation/cases.ts";
import { shaped } from "../core/parts/options.ts";
import { type InheritedColumn, inheritedColumnSchema } from "../core/population/columns.ts";
import type { Population } from "../core/population/population.ts";
import type { Block } from "../core/population/torus.ts";
import type { Problem } from "../core/problem.ts";
import type { Node } from "../core/program/forest.ts";

/** One actor's individuals in one generation. The arrays are the measure's own copies, and the forest is read-only. */
export interface Census extends Population {
  readonly seed: number;
  readonly generation: number;
  readonly deme: number;
  /** The index in the deme of the first individual: more than 0 only in a later block of a grid. */
  readonly first: number;
  /** Whether this actor holds the run's whole population, so that its summaries are merged with no others. */
  readonly undivided?: boolean;
  /** Whether the problem's own fitness is the negative of `fitness`. */
  readonly maximize?: boolean;
  /** The axes of the run's archive, if it keeps one. */
  readonly descriptors?: Descriptors;
  /** For a measure that needs `"ancestors"`: the founder that each reaches by following the parents that gave its root. */
  readonly ancestors?: Int32Array;
  /** For a measure that needs `"cases"`. */
  readonly cases: Cases;
  /** For a measure that needs `"neighbors"`, on a grid: the block, and the individual at each of its places. */
  readonly grid?: { readonly block: Block; readonly population: Population };
}

/** What the first round found, for the population being measured: one deme, or all of them. */
export interface Briefing<Shared> {
  /** For a measure that needs `"best"`: the best program of the run so far, as a node of the census's forest. */
  readonly best: Node;
  /** What the measure's `share` came to, merged over that population. */
  readonly shared: Shared;
}

/** What a measure may look at, to refuse a run before it starts. */
export interface MeasuredRun {
  readonly problem: Problem;
  readonly descriptors?: Descriptors;
}

/** What a measure may ask the engine for. With `"tags"`, `forest.tag` tells which node of generation 0 a node copies. */
export type Need = "best" | "neighbors" | "cases" | "ancestors" | "tags";

/**
 * A figure of a population that lies spread over actors. Each actor summarizes its part, the summaries are merged,
 * and the value is read off the result. Summaries travel, so they are plain data and typed arrays.
 */
export interface Measure<Name extends string = string, Summary = unknown, Shared = unknown> {
  readonly name: Name;
  /** One plain line on what the figure says. */
  readonly meaning: string;
  readonly needs?: readonly Need[];
  /** Those that it reads with `columnOf`. */
  readonly columns?: readonly InheritedColumn[];
  /** Why it cannot measure a run, if it cannot, in words that go on from "which". */
  fault?(run: MeasuredRun): string | undefined;
  /** An earlier round: something small from each actor, merged and sent back to all before they summarize. */
  readonly share?: {
    summarize(census: Census): Shared;
    merge(a: Shared, b: Shared): Shared;
  };
  /** Measures that have the same `summarize`, `merge` and `share` are summarized once between them. */
  summarize(census: Census, briefing: Briefing<Shared>): Summary;
  /**
   * Must leave its arguments alone, and give the same bits however the population was divided.
   * Counts and tallies do; a running sum of fractions does not.
   */
  merge(a: Summary, b: Summary): Summary;
  /** NaN where the figure is undefined. */
  value(summary: Summary, settings: { readonly logBase: number }): number;
}

export const measureSchema = shaped<Measure>(
  {
    name: z.string().min(1),
    columns: z.array(inheritedColumnSchema).optional(),
    summarize: z.function(),
    merge: z.function(),
    value: z.function(),
  },
  "a measure, such as genotypes()",
);

/** Gives a measure its types: the name becomes a key of `measures` in the run's events. */
export function defineMeasure<const Name extends string, Summary, Shared = undefined>(
  measure: Measure<Name, Summary, Shared>,
): Measure<Name, Summary, Shared> {
  return measure;
}
