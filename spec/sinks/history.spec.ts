import fc from "fast-check";
import { expect, test } from "vitest";
import { csvFile, logFile } from "../../app/dashboard/page/state/exports.ts";
import { decodeLayer, encodeLayer } from "../../sinks/log/heat-layer.ts";
import { History } from "../../sinks/log/history.ts";
import { Thinned } from "../../sinks/log/thinned.ts";
import { madeUpLog } from "../app/dashboard/pages.ts";

const start = (run, count = 1) => ({
  type: "start",
  run,
  settings: { model: { kind: "islands", count }, population: 100 },
});

test("a copy that asks for news at any moments ends up with the same entries", () => {
  const steps = fc.array(fc.record({ advance: fc.nat(9), asks: fc.nat(20) }), { maxLength: 400, size: "max" });
  fc.assert(
    fc.property(steps, (moves) => {
      const [original, copy] = [new Thinned(8, 3, 2), new Thinned(8, 3, 2)];
      let [generation, known] = [0, 0];
      for (const [index, { advance, asks }] of moves.entries()) {
        generation += advance;
        original.add({ stamp: index + 1, event: { generation } });
        if (asks > 0 && index < moves.length - 1) continue;
        for (const item of original.since(known)) copy.add(item);
        known = index + 1;
      }
      expect(copy.entries).toEqual(original.entries);
      for (const wanted of [0, generation >> 1, generation - 9, generation]) {
        expect(original.upTo(wanted)).toBe(original.entries.findLast((entry) => entry.generation <= wanted));
      }
      expect(original.size).toBeLessThanOrEqual(8 + 1 + 2 * 3);
    }),
  );
});

test.each([
  [4000, 4001, 4001],
  [100_000, 3000, 4200],
])("of %i generations, %i to %i are kept, evenly and with both ends", (last, least, most) => {
  const history = new History();
  history.add(start(0));
  for (let generation = 0; generation <= last; generation++) history.add({ type: "generation", run: 0, generation });
  const [opening, ...kept] = history.since(0).map(({ event }) => event.generation);
  expect([opening, kept[0], kept[1], kept.at(-2), kept.at(-1)]).toEqual([undefined, 0, 1, last - 1, last]);
  expect(kept.length).toBeGreaterThanOrEqual(least);
  expect(kept.length).toBeLessThanOrEqual(most);
  expect(Math.max(...kept.slice(1).map((generation, index) => generation - kept[index]))).toBeLessThan(last / 1000);
});

test("the oldest runs that have ended make room for new ones", () => {
  const history = new History();
  history.add(start(0));
  for (let run = 1; run < 1200; run++) for (const event of [start(run), { type: "result", run }]) history.add(event);
  expect([...history.runs.keys()]).toEqual([0, ...Array.from({ length: 999 }, (_, index) => 201 + index)]);
});

function historyOf(...logs) {
  const history = new History();
  for (const log of logs) for (const event of log) history.add(event);
  return history;
}

test("each generation that is kept has its own best, also in a copy that asked for news now and then", () => {
  const [original, copy] = [new History(), new History()];
  let known = 0;
  for (const event of madeUpLog({ last: 9000 })) {
    original.add(event);
    if (original.stamp % 1777 !== 0 && event.type !== "result") continue;
    for (const { event } of original.since(known)) copy.add(event);
    known = original.stamp;
  }
  for (const run of [original.runs.get(0), copy.runs.get(0)]) {
    const kept = run.generations.entries.map(({ generation }) => generation);
    expect(kept.map((generation) => run.bestAt(generation).program)).toEqual(kept.map((at) => `(made ${at})`));
    expect(run.bests.size).toBeLessThan(4600);
  }
});

test("a best program that had to be dropped is missing, and no other takes its place", () => {
  const padding = "x".repeat(1e6);
  const log = Array.from(madeUpLog({ last: 30 }), (event) =>
    event.type === "best" ? { ...event, program: padding } : event,
  );
  const run = historyOf(log).runs.get(0);
  const found = Array.from({ length: 31 }, (_, generation) => run.bestAt(generation)?.fitness);
  expect(found).toContain(undefined);
  expect(found).toEqual(found.map((fitness, generation) => (fitness === undefined ? fitness : 30 - generation)));
  expect(run.bests.bytes).toBeLessThan(17e6);
});

test.each([
  ["is kept", () => true, "(made 1)"],
  ["was found before a resume", ({ type }) => type !== "best", undefined],
])("a shrunk best belongs to the last generation alone, where the original %s", (_, isLogged, earlier) => {
  const best = { fitness: -1, program: "small" };
  const changes = { generation: { improvedAt: 1 }, result: { best } };
  const log = [...madeUpLog({ last: 3, shrink: true })]
    .filter((event) => isLogged(event) && !(event.type === "best" && event.generation > 1))
    .map((event) => ({ ...event, ...changes[event.type] }));
  const run = historyOf(log).runs.get(0);
  expect([run.bestAt(2)?.program, run.bestAt(3)]).toEqual([earlier, { ...best, generation: 1, isShrunk: true }]);
});

test("what the page saves is whole for 40 islands and 60 runs, and otherwise says what it lacks", () => {
  const runs = Array.from({ length: 59 }, (_, index) => madeUpLog({ run: index + 1, last: 1 }));
  const whole = csvFile(historyOf(madeUpLog({ last: 900, demes: 40 }), ...runs));
  expect([whole.name, whole.lines.length]).toEqual(["generations.csv", 1 + 901 * 41 + 59 * 2]);

  const sampled = historyOf(madeUpLog({ run: 1, last: 5000 }));
  const note = /Only 1 of 2 runs are kept here. Sampled: 2,5\d\d of 5,001 generations are kept./;
  const [csv, log] = [csvFile(sampled), logFile(sampled)];
  expect([csv.name, log.name]).toEqual(["generations-sampled.csv", "log-sampled.jsonl"]);
  expect(csv.lines[0]).toMatch(/,sampling\n$/);
  for (const { lines } of [csv, log]) expect(lines[1]).toMatch(note);
});

test("a heat layer keeps few values exactly, rounds many down, and marks the invalid", () => {
  const value = fc.oneof(fc.nat(200), fc.double(), fc.constantFrom(Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY));
  fc.assert(
    fc.property(fc.array(value, { maxLength: 300, size: "max" }), (given) => {
      const values = given.map((number) => number + 0);
      const layer = JSON.parse(JSON.stringify(encodeLayer(Float64Array.from(values))));
      const decoded = Array.from(decodeLayer(layer), (level) => layer.levels[level]);
      const floorOf = (own) => (Number.isFinite(own) ? layer.levels.findLast((level) => level <= own) : undefined);
      const valid = [...new Set(values.filter(Number.isFinite))].sort((a, b) => a - b);
      expect(decoded).toEqual(values.map(floorOf));
      expect([layer.levels[0], layer.levels.at(-1)]).toEqual([valid[0], valid.at(-1)]);
      if (valid.length < 64) expect(layer.levels).toEqual(valid);
    }),
  );
});
