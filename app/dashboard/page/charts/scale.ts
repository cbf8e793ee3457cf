import type { Values } from "./lines.ts";

/** Errors that span more than this factor are drawn by their logarithms. */
const LOG_SPAN = 1000;
const LARGEST_LINEAR = 1e12;
/** How far one line may stretch the axis that the others need. */
const MOST_STRETCH = 1.3;

/** Where 0 is drawn, if the values need a logarithmic axis. */
export function logFloor(lines: readonly Values[]): number | undefined {
  if (extentOf(lines)[0] < 0) return undefined;
  const [least, most] = extentOf(lines, 0);
  return most > LOG_SPAN * least || most > LARGEST_LINEAR
    ? Math.max(Number.MIN_VALUE, least / Math.max(10, most ** 0.2 / least ** 0.2))
    : undefined;
}

/** Whether a line lies so far from the others that they would be squeezed into a band. */
export function flattens(line: Values, others: readonly Values[]): boolean {
  const [[low, high], [lowest, highest]] = [extentOf(others), extentOf([line, ...others])];
  return low <= high && highest - lowest > MOST_STRETCH * (high - low);
}

function extentOf(lines: readonly Values[], except?: number): [low: number, high: number] {
  let [low, high] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const values of lines) {
    for (const value of values) {
      if (typeof value !== "number" || value === except) continue;
      low = Math.min(low, value);
      high = Math.max(high, value);
    }
  }
  return [low, high];
}
