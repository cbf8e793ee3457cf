import { expect, test, vi } from "vitest";
import { RunSource } from "../../../app/dashboard/run-source.ts";
import { together } from "../../../app/playground/page/results/together.ts";
import { evolve, parity } from "../../../portable.ts";

test("two runs on the same charts go by their names, and take controls together but commands apart", async () => {
  const sources = [0, 1].map(() => new RunSource({ paused: true }));
  const runs = sources.map((source, seed) => {
    const run = evolve({
      problem: parity({ bits: 5 }),
      preset: "burke",
      population: 10,
      generations: 3 + 37 * seed,
      seed,
    });
    source.watch(run);
    return run;
  });
  const both = together(sources, ["A", "B"]);
  const events = [];
  const statuses = [];
  const stop = both.listen((update) =>
    update.type === "events" ? events.push(...update.events) : statuses.push(update.status),
  );
  const ofType = (wanted) => events.filter(({ type }) => type === wanted).sort((a, b) => a.run - b.run);
  await vi.waitUntil(() => ofType("generation").length === 2, { timeout: 60_000 });
  expect(statuses.at(-1)).toMatchObject({ controllable: true, paused: true });

  await both.send({ type: "command", run: 1, command: { type: "restart" } });
  await both.send({ type: "resume" });
  await Promise.all(runs.map(({ result }) => result));
  await vi.waitUntil(() => ofType("result").length === 2, { timeout: 60_000 });
  stop();
  expect(ofType("start").map(({ origin, seed }) => [origin.name, seed])).toEqual([
    ["A", 0],
    ["B", 1],
  ]);
  expect(ofType("command").map(({ run }) => run)).toEqual([1]);
  expect(ofType("result").map(({ generation }) => generation)).toEqual([3, 40]);
  expect(statuses.at(-1).controllable).toBe(false);
});
