import { exp } from "../../core/math.ts";
import { mapped } from "../../problems/regression/kernel/columns.ts";
import { logarithm } from "../../problems/regression/kernel/exp-log.ts";
import type { Sample } from "../tuning/sample.ts";

/** As a share of a column's largest magnitude: what stands in for 0, which has no logarithm. */
const NEARLY_ZERO = 1e-12;

/** A table as templates read it. */
export interface Rows {
  readonly count: number;
  /** The geometric mean of each column's magnitudes. */
  readonly units: readonly number[];
  /** The magnitudes in those units, and their logarithms. */
  readonly magnitudes: readonly Float64Array[];
  readonly logs: readonly Float64Array[];
  /** ±1, only for a column that is negative somewhere. */
  readonly signs: readonly (Float64Array | undefined)[];
  readonly target: Float64Array;
  /** What each row's miss is multiplied by. */
  readonly scales: Float64Array;
  /** The error of the best constant. */
  readonly variation: number;
}

export function rowsOf(columns: readonly Float64Array[], { target, scales, variation }: Sample): Rows {
  const count = target.length;
  const sizes = columns.map((column) => {
    const least = NEARLY_ZERO * (column.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1);
    return column.map((value) => Math.max(Math.abs(value), least));
  });
  const units = sizes.map((column) => exp(mapped(logarithm, column).reduce((sum, value) => sum + value) / count));
  const magnitudes = sizes.map((column, index) => column.map((value) => value / units[index]));
  return {
    count,
    units,
    magnitudes,
    logs: magnitudes.map((column) => mapped(logarithm, column)),
    signs: columns.map((column) =>
      column.some((value) => value < 0) ? column.map((value) => (value < 0 ? -1 : 1)) : undefined,
    ),
    target,
    scales: scales ?? new Float64Array(count).fill(1),
    variation,
  };
}

/** The first few, in the same units. */
export function firstRows(rows: Rows, most: number): Rows {
  if (rows.count <= most) return rows;
  const cut = (column: Float64Array): Float64Array => column.slice(0, most);
  return {
    count: most,
    units: rows.units,
    magnitudes: rows.magnitudes.map(cut),
    logs: rows.logs.map(cut),
    signs: rows.signs.map((column) => column && cut(column)),
    target: cut(rows.target),
    scales: cut(rows.scales),
    variation: (rows.variation * most) / rows.count,
  };
}

export const zeroExponents = ({ units }: Rows): number[] => units.map(() => 0);
