import fc from "fast-check";
import { expect, it } from "vitest";
import { decodePlain, encode } from "../../../platform/cbor.ts";
import { GrowingColumn } from "../../../problems/table/reading/growing-column.ts";
import { LONG_COLUMN, sharedColumn } from "../../../problems/table/shared-columns.ts";

const bytesOf = (values) => Buffer.from(values.slice().buffer);

it("holds what was written and NaN elsewhere, in shared memory if it is long", () => {
  const gaps = fc.array(fc.oneof(fc.nat(70), fc.nat(LONG_COLUMN)), { maxLength: 10 });
  fc.assert(
    fc.property(gaps, fc.nat(100), fc.nat(100), (gaps, after, spare) => {
      let last = -1;
      const written = gaps.map((gap) => (last += gap + 1));
      const plain = new Float64Array(last + 1 + after).fill(NaN);
      const column = new GrowingColumn(plain.length + spare);
      for (const row of written) {
        column.set(row, row / 7);
        plain[row] = row / 7;
      }
      const found = column.finish(plain.length);
      expect(bytesOf(found).equals(bytesOf(plain))).toBe(true);
      expect(sharedColumn(found) === found).toBe(plain.length >= LONG_COLUMN);
    }),
    { numRuns: 40 },
  );
});

it("sends a part of a shared column to a worker as it would any other", () => {
  const column = sharedColumn(Float64Array.of(1, 2, 3, 4)).subarray(1, 3);
  expect(decodePlain(encode({ column }))).toEqual({ column: Float64Array.of(2, 3) });
});
