/** One character a cell: its level, or the last digit if its value is invalid. */
const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const CODES = new TextEncoder().encode(DIGITS);
const LEVEL_OF_CODE = new Uint8Array(128).map((_, code) => DIGITS.indexOf(String.fromCharCode(code)));
const MOST_LEVELS = DIGITS.length - 1;
const MOST_SAMPLED = 2000;
/** Of larger grids, only every second or third row and column is pictured. */
export const MOST_CELLS = 250_000;

export interface HeatLayer {
  /** Ascending. A cell has the highest level that its value reaches. */
  readonly levels: readonly number[];
  readonly cells: string;
}

/** Exact for up to 63 different values. More are rounded down to levels that hold about equally many cells. */
export function encodeLayer(values: Float64Array): HeatLayer {
  const levels = distinctValues(values) ?? quantiles(values);
  const floors = new Float64Array(DIGITS.length).fill(Number.POSITIVE_INFINITY);
  floors.set(levels);
  const codes = new Uint8Array(values.length);
  for (let cell = 0; cell < values.length; cell++) {
    const value = values[cell];
    let level = 0;
    for (let step = DIGITS.length / 2; step > 0; step >>= 1) level += step * Number(floors[level + step] <= value);
    codes[cell] = CODES[Number.isFinite(value) ? level : MOST_LEVELS];
  }
  return { levels, cells: new TextDecoder().decode(codes) };
}

/** Each cell's place in `levels`, or a place past their end if it is invalid. */
export function decodeLayer({ cells }: HeatLayer): Uint8Array {
  const levels = new TextEncoder().encode(cells);
  for (let cell = 0; cell < levels.length; cell++) levels[cell] = LEVEL_OF_CODE[levels[cell]];
  return levels;
}

function distinctValues(values: Float64Array): number[] | undefined {
  const seen = new Set<number>();
  for (let cell = 0; cell < values.length; cell++) {
    if (values[cell] === values[cell - 1] || !Number.isFinite(values[cell])) continue;
    if (seen.add(values[cell]).size > MOST_LEVELS) return undefined;
  }
  return [...seen].sort((a, b) => a - b);
}

function quantiles(values: Float64Array): number[] {
  const stride = Math.ceil(values.length / MOST_SAMPLED);
  let [lowest, highest] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  const sample: number[] = [];
  for (let cell = 0; cell < values.length; cell++) {
    const value = values[cell];
    if (!Number.isFinite(value)) continue;
    if (value < lowest) lowest = value;
    if (value > highest) highest = value;
    if (cell % stride === 0) sample.push(value);
  }
  const sorted = Float64Array.from([lowest, ...sample, highest]).sort();
  const at = (level: number): number => sorted[Math.round((level * (sorted.length - 1)) / (MOST_LEVELS - 1))];
  return [...new Set(Array.from({ length: MOST_LEVELS }, (_, level) => at(level)))];
}
