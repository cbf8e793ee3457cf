import { z } from "zod";
import { InputError, messageOf } from "../input-error.ts";
import { grouped } from "../numbers.ts";
import { numbersOf, PROGRAM_NUMBERS } from "../objectives/objectives.ts";
import { callable, wholeNumber } from "../parts/options.ts";
import type { Population } from "../population/population.ts";
import type { Problem } from "../problem.ts";
import type { Forest } from "../program/forest.ts";
import { NodeMemo } from "../program/node-memo.ts";
import type { Program } from "../program/program.ts";
import { ProgramCache } from "../program/program-cache.ts";

/** A full archive is a population. */
const MAX_CELLS = 2_000_000;
const MAX_DESCRIPTORS = 16;

/** One axis of an archive. */
export interface Descriptor {
  /** It is cut into equal bins. A value beyond it goes in the nearest one. */
  readonly range: readonly [low: number, high: number];
  readonly bins: number;
  /** A pure function of the program. @default the problem's number of that name, or the program's `size` or `depth` */
  readonly of?: (program: Program) => number;
}

/** By name, in the order of the archive's axes. */
export type Descriptors = Readonly<Record<string, Descriptor>>;

const RANGE = { error: "must be two finite numbers, the lower first, such as [0, 100]" };
const EXAMPLE = "{ range: [1, 100], bins: 20 }";

const descriptorSchema = z.strictObject(
  {
    range: z
      .tuple([z.number(RANGE), z.number(RANGE)], RANGE)
      .readonly()
      .refine(([low, high]) => low < high && Number.isFinite((high - low) * MAX_CELLS), RANGE),
    bins: wholeNumber(1, MAX_CELLS),
    of: callable<(program: Program) => number>("(program) => program.children.length").optional(),
  },
  { error: `must be such as ${EXAMPLE}` },
);

export const descriptorsSchema: z.ZodType<Descriptors, Descriptors> = z
  .record(z.string(), descriptorSchema, { error: `must list them by name, such as { size: ${EXAMPLE} }` })
  .refine((all) => Object.keys(all).length >= 1 && Object.keys(all).length <= MAX_DESCRIPTORS, {
    error: `must list from 1 to ${MAX_DESCRIPTORS}`,
  })
  .refine((all) => cellCount(all) <= MAX_CELLS, {
    error: `must make at most ${grouped(MAX_CELLS)} cells, which is the product of their bins`,
  });

export function cellCount(descriptors: Descriptors): number {
  return Object.values(descriptors).reduce((cells, { bins }) => cells * bins, 1);
}

export function sameDescriptors(a: Descriptors, b: Descriptors): boolean {
  return JSON.stringify(a) === JSON.stringify(b) && Object.keys(a).every((name) => a[name].of === b[name].of);
}

/** What is wrong with these descriptors for this problem, if anything is. */
export function descriptorFault(
  descriptors: Descriptors,
  { name: problem, columns = [] }: Problem,
): string | undefined {
  const given = columns.filter(({ width }) => width === 1).map(({ name }) => name);
  const known = [...new Set([...given, ...PROGRAM_NUMBERS])];
  for (const [name, { of }] of Object.entries(descriptors)) {
    if (of && known.includes(name)) return `has an \`of\` for the descriptor "${name}", whose name is taken`;
    if (!of && !known.includes(name))
      return `has the descriptor "${name}", but ${problem} gives only ${known.join(", ")}: list it in the problem's descriptors, or give it an \`of\``;
  }
  return undefined;
}

const memos = new WeakMap<Forest, Map<Descriptor["of"], NodeMemo>>();

/** Each individual's value of one descriptor. An `of` is called once for each valid program that a forest holds. */
export function valuesOf(population: Population, name: string, { of }: Descriptor): Float64Array {
  if (!of) return numbersOf(population, name);
  const { forest, roots, fitness } = population;
  const own = memos.get(forest) ?? new Map();
  const memo: NodeMemo = own.get(of) ?? new NodeMemo(forest);
  memos.set(forest, own.set(of, memo));
  return fitness.map((value, place) => {
    const root = roots[place];
    if (!Number.isFinite(value)) return Number.NaN;
    if (Number.isNaN(memo.values[root])) memo.values[root] = asked(name, of, ProgramCache.of(forest).programAt(root));
    return memo.values[root];
  });
}

function asked(name: string, of: (program: Program) => number, program: Program): number {
  const where = (): string => `descriptors.${name}.of failed on ${String(program).slice(0, 200)}`;
  let value: number;
  try {
    value = of(program);
  } catch (cause) {
    throw new Error(`${where()}: ${messageOf(cause)}`, { cause });
  }
  if (Number.isFinite(value)) return value;
  throw new InputError(`${where()}: it must give a finite number, not ${String(value)}`);
}

export function binOf({ range: [low, high], bins }: Descriptor, value: number): number {
  return Math.max(0, Math.min(bins - 1, Math.floor(((value - low) * bins) / (high - low))));
}

export const NO_CELL = -1;

/** Each individual's cell, counted with the last descriptor's bins running fastest, or `NO_CELL` if it is invalid. */
export function cellsOf(population: Population, descriptors: Descriptors): Int32Array {
  const { fitness } = population;
  const cells = new Int32Array(fitness.length);
  for (const [name, descriptor] of Object.entries(descriptors)) {
    const values = valuesOf(population, name, descriptor);
    for (let place = 0; place < cells.length; place++) {
      const placed = cells[place] !== NO_CELL && Number.isFinite(fitness[place]) && !Number.isNaN(values[place]);
      cells[place] = placed ? cells[place] * descriptor.bins + binOf(descriptor, values[place]) : NO_CELL;
    }
  }
  return cells;
}
