import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeLayer, encodeLayer } from "../../sinks/log/heat-layer.ts";
import { History } from "../../sinks/log/history.ts";
import { Thinned } from "../../sinks/log/thinned.ts";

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
      expect(original.size).toBeLessThanOrEqual(8 + 1 + 2 * 3);
    }),
  );
});

test.each([
  [2000, 2001, 2001],
  [100_000, 1500, 2200],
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
  for (let run = 1; run < 200; run++) for (const event of [start(run), { type: "result", run }]) history.add(event);
  expect([...history.runs.keys()]).toEqual([0, ...Array.from({ length: 49 }, (_, index) => 151 + index)]);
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
