/// <reference lib="es2024.arraybuffer" />
import { LONG_COLUMN, newColumn } from "../shared-columns.ts";

/**
 * A column of a length that is not known yet, with NaN where nothing is written. A long one grows in place and is given
 * back at once, where copies that wait for the collector would take twice the table's memory.
 */
export class GrowingColumn {
  #values = new Float64Array(0);
  readonly #mostRows: number;

  constructor(mostRows: number) {
    this.#mostRows = mostRows;
  }

  set(row: number, value: number): void {
    if (row >= this.#values.length) this.#grow(Math.min(this.#mostRows, row + Math.min(row + 64, LONG_COLUMN)));
    this.#values[row] = value;
  }

  /** Ends its use. */
  finish(rows: number): Float64Array {
    const { buffer, length } = this.#values;
    const values = newColumn(rows).fill(Number.NaN, length);
    values.set(this.#values.subarray(0, rows));
    if (buffer.resizable) buffer.resize(0);
    this.#values = new Float64Array(0);
    return values;
  }

  #grow(rows: number): void {
    const before = this.#values;
    if (before.buffer.resizable) {
      before.buffer.resize(8 * rows);
      this.#values = new Float64Array(before.buffer, 0, rows);
    } else {
      const buffer = new ArrayBuffer(8 * rows, rows < LONG_COLUMN ? {} : { maxByteLength: 8 * this.#mostRows });
      this.#values = new Float64Array(buffer, 0, rows);
      this.#values.set(before);
    }
    this.#values.fill(Number.NaN, before.length);
  }
}
