import { codeOf, kernelWith, type Operator } from "./kernel.ts";
import {
  BLOCK_BYTES,
  BLOCK_ROWS,
  CODE,
  INSTRUCTION_WORDS,
  LEFT,
  MAX_TILE_ROWS,
  OUT,
  RIGHT,
  WORKSPACE,
} from "./layout.ts";

const PRODUCT = codeOf("product");
const tileOf = (column: Float64Array, start: number): Float64Array =>
  column.length <= MAX_TILE_ROWS ? column : column.subarray(start, start + MAX_TILE_ROWS);

/** An operator's result in each row, to the same bits as in a program. `out` may be `column`. */
export function mapped(
  operator: Operator,
  column: Float64Array,
  out: Float64Array = new Float64Array(column.length),
): Float64Array {
  const slotAt = WORKSPACE + BLOCK_BYTES;
  const { run, words, doubles } = kernelWith(slotAt + 8 * MAX_TILE_ROWS, operator);
  words.fill(0, WORKSPACE / 4, WORKSPACE / 4 + INSTRUCTION_WORDS);
  words[WORKSPACE / 4 + CODE] = operator;
  for (let start = 0; start < column.length; start += MAX_TILE_ROWS) {
    const tile = tileOf(column, start);
    doubles.set(tile, slotAt / 8);
    run(WORKSPACE, WORKSPACE + 4 * INSTRUCTION_WORDS, 0, slotAt, 8 * MAX_TILE_ROWS, 8 * tile.length, 0);
    out.set(doubles.subarray(slotAt / 8, slotAt / 8 + tile.length), start);
  }
  return out;
}

/** The inner product of each column with each, row by row, as `LeastSquares` takes them. */
export function innerProducts(columns: readonly Float64Array[]): number[] {
  const size = columns.length;
  const rows = columns[0].length;
  const pairs = (size * (size + 1)) / 2;
  const tileRows = Math.min(MAX_TILE_ROWS, BLOCK_ROWS * Math.ceil(rows / BLOCK_ROWS));
  const slotsAt = WORKSPACE + pairs * BLOCK_BYTES;
  const tapeAt = slotsAt + 8 * size * tileRows;
  const tapeEnd = tapeAt + 4 * INSTRUCTION_WORDS * pairs;
  const { run, words, doubles } = kernelWith(tapeEnd, PRODUCT);
  doubles.fill(0, WORKSPACE / 8, slotsAt / 8);
  for (let left = 0, pair = 0; left < size; left++) {
    for (let right = 0; right <= left; right++, pair++) {
      const at = tapeAt / 4 + pair * INSTRUCTION_WORDS;
      words[at + CODE] = PRODUCT;
      words[at + OUT] = pair;
      words[at + LEFT] = left;
      words[at + RIGHT] = right;
    }
  }
  for (let start = 0; start < rows; start += tileRows) {
    for (let slot = 0; slot < size; slot++) doubles.set(tileOf(columns[slot], start), slotsAt / 8 + slot * tileRows);
    run(tapeAt, tapeEnd, WORKSPACE, slotsAt, 8 * tileRows, 8 * Math.min(tileRows, rows - start), 0);
  }
  const products = new Array<number>(size * size).fill(0.5);
  for (let left = 0, at = WORKSPACE / 8; left < size; left++) {
    for (let right = 0; right <= left; right++) {
      let total = 0;
      for (let lane = 0; lane < BLOCK_ROWS; lane++) total += doubles[at++];
      products[left * size + right] = total;
      products[right * size + left] = total;
    }
  }
  return products;
}

export function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let row = 0; row < a.length; row++) total += a[row] * b[row];
  return total;
}

export const largest = (column: Float64Array): number =>
  column.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

export function multiplied(a: Float64Array, b: Float64Array, out: Float64Array): Float64Array {
  for (let row = 0; row < out.length; row++) out[row] = a[row] * b[row];
  return out;
}

export function addMultiple(total: Float64Array, multiple: number, column: Float64Array): void {
  for (let row = 0; row < total.length; row++) total[row] += multiple * column[row];
}

/** Lends columns of one length, as typed arrays are slow to allocate. */
export class Scratch {
  private readonly rows: number;
  private readonly columns: Float64Array[] = [];
  lent = 0;

  constructor(rows: number) {
    this.rows = rows;
  }

  /** It holds whatever it held before. */
  take(): Float64Array {
    if (this.lent === this.columns.length) this.columns.push(new Float64Array(this.rows));
    return this.columns[this.lent++];
  }

  /** Takes back all but the first few that were lent. */
  reset(kept = 0): void {
    this.lent = kept;
  }
}
