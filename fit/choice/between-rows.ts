import type { Interval } from "../../problems/regression/interval.ts";

const MOST_ROWS = 512;
const MOST_CELLS = 8192;
const POINTS = 4096;

/**
 * Points on the lines that join each row to its neighbours (a minimum spanning tree), as a column for each input.
 * A column of two values, such as a category, keeps those.
 */
export function pointsBetween(
  inputs: readonly Float64Array[],
  ranges: readonly Interval[],
  levels: readonly number[],
): Float64Array[] {
  const rows = Math.min(inputs[0].length, MOST_ROWS, Math.max(2, Math.floor(MOST_CELLS / inputs.length)));
  const distances = new Float64Array(rows).fill(Number.POSITIVE_INFINITY);
  const nearest = new Uint32Array(rows);
  const outside = new Set(Array.from({ length: rows - 1 }, (_, index) => index + 1));
  const units = ranges.map(([low, high]) => high - low || 1);
  for (let joined = 0; outside.size > 0; ) {
    let next = -1;
    for (const row of outside) {
      let distance = 0;
      for (let input = 0; input < inputs.length; input++)
        distance += Math.abs(inputs[input][row] - inputs[input][joined]) / units[input];
      if (distance < distances[row]) [distances[row], nearest[row]] = [distance, joined];
      if (next < 0 || distances[row] < distances[next]) next = row;
    }
    outside.delete(next);
    joined = next;
  }
  const steps = Math.min(64, Math.floor(POINTS / rows));
  return inputs.map((column, input) =>
    new Float64Array(rows * steps).map((_, point) => {
      const row = Math.floor(point / steps);
      const share = levels[input] > 2 ? ((point % steps) + 0.5) / steps : 0;
      return column[row] + share * (column[nearest[row]] - column[row]);
    }),
  );
}
