import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Program } from "../../../core/program/program.ts";
import { crowding, focus, incestPrevention, pygmies } from "../../../core/selection/parts.ts";
import { programTexts } from "../../arbitraries.ts";
import { nodesOf, plainEditDistance1, sum } from "../../plain-trees.ts";
import { ofSize, primitives, shares, survivors } from "./candidates.ts";

const picked = (found) => [...found.keys()].filter((place) => found[place] > 0);

describe("Pygmies", () => {
  const sizes = [20, 19, 18, 3, 17, 4, 16, 15, 14, 1];
  const ranked = sizes.map((size, fitness) => ({ fitness, program: ofSize(size) }));

  it("mates one of the fittest with one of the smallest runners-up", () => {
    expect(picked(shares(pygmies({ share: 0.2 }), ranked))).toEqual([0, 1]);
    expect(picked(shares(pygmies({ share: 0.2 }), ranked, { partner: 0 }))).toEqual([3, 5]);
  });

  it("keeps both lists, each program once, and fills the deme with offspring", () => {
    const offspring = [ranked[0], ...sizes.slice(1).map((size) => ({ fitness: 50, program: ofSize(size + 30) }))];
    expect(survivors(pygmies({ share: 0.2 }), [...ranked, ...offspring])).toEqual([
      10, 1, 3, 5, 11, 12, 13, 14, 15, 16,
    ]);
  });
});

describe("FOCUS", () => {
  it("keeps the non-dominated on fitness, size and mean squared distance, and nothing else", () => {
    const individual = fc.record({ program: programTexts(primitives, { maxDepth: 4 }), fitness: fc.nat(4) });
    const distinct = fc.uniqueArray(individual, { minLength: 1, maxLength: 12, selector: ({ program }) => program });
    fc.assert(
      fc.property(distinct, (parents) => {
        const trees = parents.map(({ program }) => Program.parse(primitives, program));
        const points = trees.map((tree, place) => [
          parents[place].fitness,
          nodesOf(tree).length,
          -sum(trees.map((other) => plainEditDistance1(tree, other) ** 2)),
        ]);
        const covers = (a, b) => a.every((value, axis) => value <= b[axis]);
        const front = points.filter((point) => points.every((other) => !covers(other, point) || covers(point, other)));
        const kept = survivors(focus(), [...parents, ...parents]);
        expect(new Set(kept.map((place) => `${points[place]}`))).toEqual(new Set(front.map(String)));
      }),
    );
  });

  it("drops an invalid program, however small and unusual", () => {
    const valid = { program: "(g x y)", fitness: 9 };
    expect(survivors(focus(), [{ program: "y", fitness: Infinity }, valid])).toEqual([1]);
  });
});

describe("incest prevention", () => {
  // At distances 0, ⅓, ⅔ and 1 from the first.
  const family = ["(g x x)", "(g x y)", "(g y y)", "(h y y)"].map((program) => ({ program, fitness: 1 }));
  const mates = (threshold) => picked(shares(incestPrevention({ threshold, suitors: 100 }), family, { partner: 0 }));

  it("picks a first parent freely, and its mate only beyond the threshold", () => {
    expect(picked(shares(incestPrevention(), family))).toEqual([0, 1, 2, 3]);
    expect([mates(0), mates(0.5)]).toEqual([
      [1, 2, 3],
      [2, 3],
    ]);
  });

  it("lowers a threshold that nobody meets, to the furthest suitor", () => {
    expect(mates(5)).toEqual([3]);
  });
});

describe("crowding", () => {
  const parents = [
    { program: "(g x x)", fitness: 1 },
    { program: "(h y y)", fitness: 5 },
  ];
  const after = (...children) =>
    survivors(crowding(), [...parents, ...children], { rootParents: [0, 1], mates: [1, 0] });

  it("makes everyone a parent once", () => {
    expect(shares(crowding(), Array(8).fill({ fitness: 1 }), { draws: 8 })).toEqual(Array(8).fill(1 / 8));
  });

  it("sets a child against the nearer parent, whichever gave its root", () => {
    expect(after({ program: "(g y y)", fitness: 3 }, { program: "(h x x)", fitness: 3 })).toEqual([0, 2]);
    expect(after({ program: "(g x y)", fitness: 1 }, { program: "(h x y)", fitness: 6 })).toEqual([2, 1]);
  });

  it("gives a place that both children claim to the fitter", () => {
    expect(after({ program: "(g y y)", fitness: 2 }, { program: "(h x y)", fitness: 3 })).toEqual([0, 2]);
  });
});
