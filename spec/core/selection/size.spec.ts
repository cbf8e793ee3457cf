import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { doubleTournament, lexicographicParsimony, nsga2 } from "../../../core/selection/parts.ts";
import { largestGap, ofSize, shares, survivors } from "./candidates.ts";

const sized = (points) => points.map(([fitness, size]) => ({ fitness, program: ofSize(size) }));

describe("lexicographic parsimony", () => {
  it("prefers the smaller of equally fit programs, but never to a fitter one", () => {
    const individuals = sized([
      [-1, 9],
      [-1, 5],
      [0, 1],
    ]);
    const found = shares(lexicographicParsimony({ size: 2 }), individuals);
    expect(largestGap(found, [3 / 9, 5 / 9, 1 / 9])).toBeLessThan(0.03);
  });
});

describe("double tournament", () => {
  const pair = (fitnessOfSmaller) =>
    sized([
      [1, 9],
      [fitnessOfSmaller, 2],
    ]);

  it("lets the smaller of two qualifiers win with probability parsimony / 2", () => {
    // The less fit qualifies from a tournament of two with probability ¼.
    const smallerWins = 1 / 16 + (6 / 16) * 0.7;
    expect(shares(doubleTournament({ size: 2 }), pair(2))[1]).toBeCloseTo(smallerWins, 1);
    expect(shares(doubleTournament({ size: 1, parsimony: 2 }), pair(2))[1]).toBeCloseTo(0.75, 1);
  });

  it("gives an invalid program no credit for being small", () => {
    expect(shares(doubleTournament({ size: 1, parsimony: 2 }), pair(Infinity))[1]).toBeCloseTo(0.25, 1);
  });
});

describe("NSGA-II", () => {
  /** Peels off the non-dominated, again and again. */
  function plainRanks(points) {
    const ranks = [];
    const covers = (a, b) => points[a][0] <= points[b][0] && points[a][1] <= points[b][1];
    const dominates = (a, b) => covers(a, b) && (!covers(b, a) || a > b);
    for (let rest = [...points.keys()], rank = 0; rest.length > 0; rank++) {
      for (const place of rest) ranks[place] = rank;
      rest = rest.filter((place, _, all) => all.some((other) => dominates(other, place)));
    }
    return ranks;
  }

  it("lets whole fronts survive in order, and always the fittest", () => {
    const point = fc.tuple(fc.integer({ min: -4, max: 4 }), fc.integer({ min: 1, max: 8 }));
    fc.assert(
      fc.property(fc.array(fc.tuple(point, point), { minLength: 1, maxLength: 20 }), (pairs) => {
        const points = pairs.flat();
        const kept = survivors(nsga2(), sized(points));
        const ranks = plainRanks(points);
        expect(new Set(kept).size).toBe(pairs.length);
        expect(kept.map((place) => ranks[place])).toEqual(ranks.toSorted((a, b) => a - b).slice(0, pairs.length));
        expect(points[kept[0]][0]).toBe(Math.min(...points.map(([fitness]) => fitness)));
      }),
    );
  });

  it("thins a front where it is most crowded, and puts the invalid last", () => {
    const front = [
      [0, 20],
      [1, 19],
      [2, 18],
      [10, 10],
      [20, 2],
      [Infinity, 1],
    ];
    expect(survivors(nsga2(), sized(front))).toEqual([0, 4, 3]);
    expect(shares(nsga2(), sized(front))[5]).toBeLessThan(0.05);
  });
});
