import { addMultiple, dot, innerProducts, mapped, multiplied } from "../../problems/regression/kernel/columns.ts";
import { logOfMagnitudeOrZero } from "../../problems/regression/kernel/exp-log.ts";
import { LeastSquares } from "../tuning/least-squares.ts";

const MOST_TERMS = 130;
const MOST_DEGREE = 6;
const ROWS_PER_TERM = 3;
/** The share of two slopes by which they may differ. */
const TOLERANCE = 0.03;

/** Two columns that matter only by their difference or sum. */
export interface Pair {
  readonly left: number;
  readonly sign: "+" | "-";
  readonly right: number;
  readonly mismatch: number;
}

/**
 * Finds translational symmetries, the clearest first, with no column in two of them: where only a − b matters, the
 * slopes by a and by b cancel in every row. The slopes are those of a polynomial through the rows.
 */
export function pairsIn(inputs: readonly Float64Array[], target: Float64Array): Pair[] {
  const hasOneSign = target.every((value) => value > 0) || target.every((value) => value < 0);
  const forms = hasOneSign
    ? [target, mapped(logOfMagnitudeOrZero, target), target.map((value) => value * value)]
    : [target];
  const found = forms.flatMap((form) =>
    (inputs.length > 1 ? slopesOf(inputs, form) : []).flatMap((a, left, slopes) =>
      slopes.slice(left + 1).map((b, after) => {
        const along = dot(a, b);
        const mismatch = 1 - (2 * Math.abs(along)) / (dot(a, a) + dot(b, b));
        return { left, sign: along < 0 ? ("-" as const) : ("+" as const), right: left + 1 + after, mismatch };
      }),
    ),
  );
  const taken = new Set<number>();
  return found
    .filter(({ mismatch }) => mismatch < TOLERANCE)
    .sort((a, b) => a.mismatch - b.mismatch)
    .filter(({ left, right }) => !taken.has(left) && !taken.has(right) && taken.add(left).add(right));
}

/** None if the rows are too few for a quadratic. */
function slopesOf(inputs: readonly Float64Array[], target: Float64Array): Float64Array[] {
  const rows = target.length;
  const spreads: number[] = [];
  const standard = inputs.map((column) => {
    const mean = column.reduce((sum, value) => sum + value) / rows;
    const deviations = column.map((value) => value - mean);
    const spread = Math.sqrt(dot(deviations, deviations) / rows) || 1;
    spreads.push(spread);
    return deviations.map((value) => value / spread);
  });
  // Each term is named by its columns, in ascending order.
  const terms = new Map<string, { columns: number[]; values: Float64Array }>();
  let latest = [{ columns: [] as number[], values: new Float64Array(rows).fill(1) as Float64Array }];
  let degree = -1;
  for (; degree < MOST_DEGREE && terms.size + latest.length <= Math.min(MOST_TERMS, rows / ROWS_PER_TERM); degree++) {
    for (const term of latest) terms.set(`${term.columns}`, term);
    latest = latest.flatMap(({ columns, values }) =>
      [...inputs.keys()].slice(columns.at(-1) ?? 0).map((column) => ({
        columns: [...columns, column],
        values: multiplied(values, standard[column], new Float64Array(rows)),
      })),
    );
  }
  if (degree < 2) return [];
  const all = [...terms.values()];
  const polynomial = new LeastSquares(all.length + 1, innerProducts([...all.map(({ values }) => values), target]));
  for (const place of all.keys()) polynomial.enter(place);
  const slopes = inputs.map(() => new Float64Array(rows));
  for (const [place, { columns }] of all.entries()) {
    for (const [slot, column] of columns.entries()) {
      const lower = terms.get(`${columns.toSpliced(slot, 1)}`)?.values as Float64Array;
      addMultiple(slopes[column], polynomial.weightOf(place) / spreads[column], lower);
    }
  }
  return slopes;
}
