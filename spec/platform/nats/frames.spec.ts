import fc from "fast-check";
import { expect, test } from "vitest";
import { framesOf, HEADER_BYTES, Reassembly } from "../../../platform/nats/stream/frames.ts";

test("frames of several senders come together again in any order, repeated or not", () => {
  const messages = fc.array(fc.uint8Array({ minLength: 1, maxLength: 200, size: "max" }), { maxLength: 4 });
  const cases = fc.tuple(messages, fc.integer({ min: HEADER_BYTES + 5, max: 120 })).chain(([messages, frameBytes]) => {
    const frames = messages.flatMap((message, sender) => [...framesOf(message, sender - 1, 7, frameBytes)]);
    const repeated = [...frames, ...frames.filter((_, index) => index % 3 === 0)];
    return fc.tuple(
      fc.constant({ messages, frameBytes }),
      fc.shuffledSubarray(repeated, { minLength: repeated.length }),
    );
  });
  fc.assert(
    fc.property(cases, ([{ messages, frameBytes }, frames]) => {
      const reassembly = new Reassembly();
      const texts = (list) => new Set(list.map((bytes) => bytes.join()));
      expect(frames.every(({ length }) => length <= frameBytes)).toBe(true);
      expect(texts(frames.map((frame) => reassembly.add(frame)).filter(Boolean))).toEqual(texts(messages));
    }),
  );
});

test("a message over the limit is ignored, a finished one frees its room, and unfinished ones cannot pile up", () => {
  const reassembly = new Reassembly(10_000);
  const add = (bytes, serial) =>
    [...framesOf(new Uint8Array(bytes), 0, serial, 1000)].map((frame) => reassembly.add(frame));
  expect(add(10_001, 0).filter(Boolean)).toEqual([]);
  for (let serial = 1; serial < 50; serial++) expect(add(5000, serial).at(-1)).toHaveLength(5000);
  expect(() => {
    for (let serial = 50; serial < 70; serial++)
      reassembly.add(framesOf(new Uint8Array(5000), 0, serial, 1000).next().value);
  }).toThrow("too many unfinished messages");
});
