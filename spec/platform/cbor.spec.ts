import { Encoder } from "cbor-x";
import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { decode, encode } from "../../platform/cbor.ts";
import { streamMessageSchema } from "../../platform/nats/protocol.ts";

const data = fc.anything({
  key: fc.string().filter((key) => key !== "__proto__"),
  withBigInt: true,
  withMap: true,
  withSet: true,
  withTypedArray: true,
});
const read = (bytes) => decode(z.unknown(), Buffer.from(bytes));

test("data arrives as it would between threads, shared parts included, and a cut-off message not at all", () => {
  fc.assert(
    fc.property(data, fc.nat(), (value, cut) => {
      const message = { once: value, again: [value] };
      const bytes = encode(message);
      expect(read(bytes)).toEqual(structuredClone(message));
      expect(read(bytes.subarray(0, cut % bytes.length))).toBeUndefined();
    }),
    { numRuns: 500 },
  );
});

test("a message that is damaged anywhere is dropped, or is still well formed", () => {
  const individuals = { programs: Int32Array.of(0, 1, 0, 5), fitness: Float64Array.of(89) };
  const message = { type: "packet", generation: 1, from: 0, to: 1, individuals };
  const bytes = encode({ type: "envelopes", envelopes: [{ subject: 1, message }] });
  expect(decode(streamMessageSchema, Buffer.from(bytes)).envelopes[0].message).toEqual(message);
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.nat(255)), { minLength: 1, maxLength: 3 }),
      (changes) => {
        const damaged = Buffer.from(bytes);
        for (const [place, value] of changes) damaged[place] = value;
        const decoded = decode(streamMessageSchema, damaged);
        return decoded === undefined || streamMessageSchema.safeParse(decoded).success;
      },
    ),
    { numRuns: 1000 },
  );
});

test("an object keeps more keys than two bytes can count", () => {
  const counts = Object.fromEntries(Array.from({ length: 70_000 }, (_, index) => [`k${index}`, index]));
  expect(Object.keys(read(encode(counts)))).toHaveLength(70_000);
});

test("a length that the message does not fill is refused before it is allocated", () => {
  const hundredMillionItems = [0x9a, 0x06, 0, 0, 0];
  expect(read(Array(50).fill(hundredMillionItems).flat())).toBeUndefined();
});

test("what the decoder would compile is neither read nor sent", () => {
  expect(read(new Encoder({ useRecords: true }).encode([{ a: 1 }, { a: 2 }]))).toBeUndefined();
  expect(() => encode({ pattern: /a+/ })).toThrow("other than plain data");
});

test("repeats of repeats that stand for a huge tree are neither read nor sent", () => {
  const doubled = (times) => (times === 0 ? 1 : Array(2).fill(doubled(times - 1)));
  expect(read(encode(doubled(10)))).toEqual(doubled(10));
  expect(read(new Encoder({ structuredClone: true, useRecords: false }).encode(doubled(40)))).toBeUndefined();
  expect(() => encode(doubled(40))).toThrow("repeats too much");
});
