import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Random } from "../../core/random.ts";
import { seeds } from "../arbitraries.ts";
import { sum } from "../plain-trees.ts";

const opening = (random) => Array.from({ length: 4 }, () => random.float());

/** Pearson's statistic, in standard deviations from what uniform draws would give. */
function unevenness(draws, bins) {
  const counts = new Array(bins).fill(0);
  for (const draw of draws) counts[draw]++;
  const expected = draws.length / bins;
  return (
    Math.abs(sum(counts.map((count) => (count - expected) ** 2 / expected)) - (bins - 1)) / Math.sqrt(2 * (bins - 1))
  );
}

describe("a keyed stream", () => {
  it("depends on every part of its key and on nothing else", () => {
    fc.assert(
      fc.property(seeds, fc.nat(4000), fc.nat(), (seed, deme, generation) => {
        const key = { seed, purpose: "breeding", deme, generation };
        const changes = [
          { seed: seed - 1 },
          { seed: (seed + 2 ** 32) % 2 ** 53 },
          { purpose: "seeding" },
          { deme: deme + 1 },
          { generation: generation + 1 },
        ];
        expect(opening(new Random(key))).toEqual(opening(new Random(key)));
        for (const change of changes)
          expect(opening(new Random({ ...key, ...change }))).not.toEqual(opening(new Random(key)));
      }),
    );
  });

  it("gives a cell the same numbers whichever cells came before", () => {
    const [alone, after] = [new Random({ seed: 1, purpose: "test" }), new Random({ seed: 1, purpose: "test" })];
    opening(after.forCell(6));
    expect(opening(after.forCell(7))).toEqual(opening(alone.forCell(7)));
  });

  it("is uniform in pairs: along one stream, and across neighbouring cells, generations and seeds", () => {
    const random = new Random({ seed: 1, purpose: "test" });
    const sources = [
      () => random,
      (index) => random.forCell(index),
      (index) => new Random({ seed: 1, purpose: "test", generation: index }),
      (index) => new Random({ seed: index, purpose: "test" }),
    ];
    for (const source of sources) {
      const across = Array.from(
        { length: 20_000 },
        (_, index) => 10 * source(2 * index).int(10) + source(2 * index + 1).int(10),
      );
      const within = Array.from({ length: 20_000 }, (_, index) => {
        const stream = source(index);
        return 10 * stream.int(10) + stream.int(10);
      });
      expect(unevenness(across, 100)).toBeLessThan(4);
      expect(unevenness(within, 100)).toBeLessThan(4);
    }
  });
});
