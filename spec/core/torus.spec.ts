import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { blockOf, NEIGHBORHOODS, squarestShape } from "../../core/population/torus.ts";
import { plainNeighbors } from "../plain-trees.ts";

describe("a torus", () => {
  it("is the squarest that the population fills, width first", () => {
    expect([1000, 500, 250, 49, 7].map(squarestShape)).toEqual([
      [40, 25],
      [25, 20],
      [25, 10],
      [7, 7],
      [7, 1],
    ]);
  });

  it("gives each cell of any block its distinct neighbours, never itself", () => {
    const side = fc.integer({ min: 1, max: 7 });
    const tori = fc.record({ width: side, height: side, neighborhood: fc.constantFrom(...NEIGHBORHOODS) });
    fc.assert(
      fc.property(tori, fc.nat(), fc.nat(), (torus, start, length) => {
        const first = start % (torus.width * torus.height);
        const { size, cells, degree, neighbors } = blockOf(
          torus,
          first,
          1 + (length % (torus.width * torus.height - first)),
        );
        for (let place = 0; place < size; place++) {
          const found = neighbors.subarray(place * degree, (place + 1) * degree).map((neighbor) => cells[neighbor]);
          expect([...found.sort()]).toEqual(plainNeighbors(torus, first + place));
        }
      }),
    );
  });
});
