import type { Node } from "../../core/program/forest.ts";
import type { Random } from "../../core/random.ts";
import type { Syntax } from "../algebra/syntax.ts";
import type { Sample } from "../tuning/sample.ts";
import { Fitter } from "./fitter.ts";
import { Moves } from "./moves.ts";
import { firstRows, rowsOf } from "./rows.ts";
import type { Shape } from "./shapes.ts";
import { SparseSums } from "./sparse-sums.ts";
import type { Pair } from "./symmetry.ts";
import { outlineOf, powerLawsIn, type Template } from "./template.ts";

export const MOST_POWER_LAWS = 7;
/** Templates are tried on this many rows, and only the promising ones on all. */
const EXPLORED_ROWS = 128;

interface Fitted {
  readonly template: Template;
  readonly error: number;
}

/** The table's columns, or the same with some pairs of them joined, and the templates that fit them best. */
export interface View {
  readonly columns: readonly Node[];
  readonly few: Fitter;
  readonly all: Fitter;
  readonly moves: Moves;
  readonly sums: SparseSums;
  /** The exponents of the best single power law. */
  readonly typical: readonly number[];
  readonly swept: Set<string>;
  /** For each count of power laws, the best template of each outline. */
  readonly archive: Map<string, Fitted>[];
}

export function viewOf(
  syntax: Syntax,
  sample: Sample,
  pairs: readonly Pair[],
  shapes: readonly Shape[],
  random: Random,
): View {
  const input = (column: number): Node => syntax.forest.add(syntax.inputs[column]);
  const single = [...sample.inputs.keys()].filter((column) =>
    pairs.every(({ left, right }) => column !== left && column !== right),
  );
  const joined = pairs.map(({ left, sign, right }) => {
    const join = (a: number, b: number): Float64Array =>
      sample.inputs[a].map((value, row) => value + (sign === "+" ? 1 : -1) * sample.inputs[b][row]);
    const [a, b] = sign === "-" && join(left, right).every((value) => value <= 0) ? [right, left] : [left, right];
    return { node: syntax.apply(sign, input(a), input(b)), values: join(a, b) };
  });
  const rows = rowsOf(
    [...single.map((column) => sample.inputs[column]), ...joined.map(({ values }) => values)],
    sample,
  );
  const all = new Fitter(rows);
  const few = rows.count > EXPLORED_ROWS ? new Fitter(firstRows(rows, EXPLORED_ROWS)) : all;
  const moves = new Moves(few, shapes, random);
  return {
    columns: [...single.map(input), ...joined.map(({ node }) => node)],
    few,
    all,
    moves,
    sums: new SparseSums(few, shapes),
    typical: new Moves(all, shapes, random).first()[0].powers.map(({ value }) => value),
    swept: new Set(),
    archive: Array.from({ length: MOST_POWER_LAWS + 1 }, () => new Map()),
  };
}

/** Mostly a small template, and one of the best of its size. */
export function parentIn(view: View, random: Random): Template {
  const levels = view.archive.filter(({ size }) => size > 0);
  const level = levels[Math.min(random.int(levels.length), random.int(levels.length + 2))];
  const ranked = [...level.values()].sort((x, y) => x.error - y.error);
  let rank = 0;
  while (random.chance(0.6)) rank++;
  return ranked[rank % ranked.length].template;
}

/** Whether it is the best of its outline by some margin. */
export function keep({ archive }: View, fitted: Fitted): boolean {
  const level = archive[powerLawsIn(fitted.template).length];
  const outline = outlineOf(fitted.template);
  const isBetter = fitted.error < 0.99 * (level.get(outline)?.error ?? Number.POSITIVE_INFINITY);
  if (isBetter) level.set(outline, fitted);
  return isBetter;
}

/** Whether the largest templates do little better than smaller ones. */
export function isNoisy({ archive }: View): boolean {
  const top = archive.findLastIndex(({ size }) => size > 0);
  return leastError(archive.slice(0, top)) < 1.5 * leastError(archive);
}

export function leastError(levels: readonly ReadonlyMap<string, Fitted>[]): number {
  let least = Number.POSITIVE_INFINITY;
  for (const level of levels) for (const { error } of level.values()) least = Math.min(least, error);
  return least;
}
