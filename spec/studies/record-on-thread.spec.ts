import { NEVER, throwError } from "rxjs";
import { expect, test } from "vitest";
import { ant, defineMeasure, evolve, islands, phenotypes } from "../../index.ts";
import { receiveRecord, sendRecord } from "../../studies/record-on-thread.ts";
import { record } from "../../studies/saved/run-record.ts";

const experiment = { problem: ant(), preset: "folino", model: islands(), population: 50, generations: 3, seed: 1 };

/** Both sides over a real channel. */
function exchange(given, { death = NEVER, signal = new AbortController().signal } = {}) {
  const { port1, port2 } = new MessageChannel();
  const running = sendRecord(given, port2);
  const notices = [];
  const thread = { death, release: async () => running.unsubscribe() };
  return { running, notices, made: receiveRecord(thread, port1, (notice) => notices.push(notice), signal) };
}

test("gives the record and the notices of the same run in process", async () => {
  const broken = defineMeasure({
    name: "broken",
    summarize() {
      throw new Error("a bug");
    },
    merge: (a) => a,
    value: () => 0,
  });
  const given = { ...experiment, measures: [phenotypes(), broken] };
  const { made, notices, running } = exchange(given);
  expect(await made).toEqual(await record(evolve({ ...given, threads: 1 }), () => {}));
  expect(notices).toEqual([expect.stringContaining("a bug")]);
  expect(running.closed).toBe(true);
});

test("fails with the run's cause, or with the thread's death", async () => {
  await expect(exchange({ ...experiment, population: -1 }).made).rejects.toThrow("population");
  const death = throwError(() => new Error("a worker thread crashed"));
  await expect(exchange(experiment, { death }).made).rejects.toThrow("crashed");
});

test("gives nothing once it is aborted, and ends the run", async () => {
  const stop = new AbortController();
  const { made, running } = exchange({ ...experiment, generations: 1e6, earlyStop: false }, { signal: stop.signal });
  stop.abort();
  expect(await made).toBeUndefined();
  expect(running.closed).toBe(true);
});
