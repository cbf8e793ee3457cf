import { setImmediate as turn } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { forEachInPool, localPool } from "../../studies/run-pool.ts";

test("starts every item in order, and fills the pool without overfilling it", async () => {
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 5 }), fc.array(fc.nat(4)), async (count, lengths) => {
      const started = [];
      let [busy, busiest] = [0, 0];
      await forEachInPool(localPool(count), lengths.keys(), async (item) => {
        started.push(item);
        busiest = Math.max(busiest, ++busy);
        for (let step = 0; step <= lengths[item]; step++) await turn();
        busy--;
      });
      expect([started, busy, busiest]).toEqual([[...lengths.keys()], 0, Math.min(count, lengths.length)]);
    }),
  );
});

test("a failure starts nothing more, and is thrown once the work under way has ended", async () => {
  const finished = [];
  const work = async (item) => {
    await turn();
    if (item === 0) throw new Error("disk full");
    await turn();
    finished.push(item);
  };
  await expect(forEachInPool(localPool(2), [0, 1, 2, 3], work)).rejects.toThrow("disk full");
  expect(finished).toEqual([1]);
});

test("an abort starts nothing more", async () => {
  const stop = new AbortController();
  const started = [];
  const work = async (item) => (started.push(item) === 2 ? stop.abort() : undefined);
  await forEachInPool(localPool(1), [0, 1, 2, 3], work, stop.signal);
  expect(started).toEqual([0, 1]);
});
