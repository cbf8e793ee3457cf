import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { covers, frontOf } from "../../core/population/front.ts";
import { lowestIndices } from "../../core/population/population.ts";
import { direct, greedy, probabilistic } from "../../core/population/replacement.ts";
import { Forest } from "../../core/program/forest.ts";
import { Program } from "../../core/program/program.ts";
import { parseInto } from "../../core/program/text/text-form.ts";
import { Random } from "../../core/random.ts";
import { fittest } from "../../core/selection/fittest.ts";
import { tournament } from "../../core/selection/tournament.ts";
import { subtreeCrossover } from "../../core/variation/crossovers/subtree.ts";
import { Cursor } from "../../core/variation/cursor.ts";
import { fullTree, grownTree } from "../../core/variation/random-trees.ts";
import { ant } from "../../problems/ant/ant.ts";
import { generationsOf, programTexts, seeds } from "../arbitraries.ts";
import { mixedPrimitives, nodesOf } from "../plain-trees.ts";

const stream = (seed = 1) => new Random({ seed, purpose: "test" });
const DRAWS = 40_000;

/** Expects each outcome within four standard errors of its probability. */
function expectShares(draw, probabilities) {
  const counts = new Map();
  for (let trial = 0; trial < DRAWS; trial++) {
    const outcome = String(draw());
    counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
  }
  expect([...counts.keys()].sort()).toEqual(Object.keys(probabilities).sort());
  for (const [outcome, p] of Object.entries(probabilities)) {
    expect(Math.abs(counts.get(outcome) / DRAWS - p)).toBeLessThanOrEqual(4 * Math.sqrt((p * (1 - p)) / DRAWS));
  }
}

describe("random trees", () => {
  it("FULL puts every terminal at the depth, and GROW none below it", () => {
    const leafDepths = (tree) =>
      tree.children.length ? tree.children.flatMap(leafDepths).map((depth) => depth + 1) : [1];
    fc.assert(
      fc.property(seeds, fc.integer({ min: 1, max: 6 }), (seed, depth) => {
        const forest = new Forest(mixedPrimitives);
        const [full, grown] = Program.detach(forest, [
          fullTree(forest, stream(seed), depth),
          grownTree(forest, stream(seed), depth),
        ]);
        expect(new Set(leafDepths(full))).toEqual(new Set([depth]));
        expect(grown.depth).toBeLessThanOrEqual(depth);
      }),
    );
  });

  it("GROW draws its root uniformly from all primitives", () => {
    const [forest, random] = [new Forest(mixedPrimitives), stream()];
    expectShares(() => forest.symbol(grownTree(forest, random, 2)), { ...mixedPrimitives.all.map(() => 1 / 7) });
  });

  it("a deme redraws duplicates", () => {
    const [{ roots }] = generationsOf(ant(), { size: 500, generations: 0 });
    expect(new Set(roots).size).toBe(500);
  });
});

describe("subtree crossover", () => {
  it("picks a function nine times in ten, uniformly within each kind", () => {
    const [forest, random] = [new Forest(mixedPrimitives), stream()];
    const root = parseInto(forest, "(if (not x) 0 (+ 2 3))");
    const cursor = new Cursor(forest);
    const names = Program.detach(
      forest,
      Array.from({ length: forest.count }, (_, node) => node),
    ).map(String);
    const functions = { "(if (not x) 0 (+ 2 3))": 0.3, "(not x)": 0.3, "(+ 2 3)": 0.3 };
    expectShares(() => names[cursor.toRandomPoint(random, root, 0.9).node], {
      ...functions,
      x: 0.025,
      0: 0.025,
      2: 0.025,
      3: 0.025,
    });
  });

  it("swaps one pair of subtrees and leaves the parents untouched", () => {
    const texts = programTexts(mixedPrimitives, { maxDepth: 4 });
    const print = (tree, children) => (children.length ? `(${tree.name} ${children.join(" ")})` : String(tree));
    /** Each position of a tree, as its subtree and a way to print the tree with other text there. */
    const positions = (tree) => [
      { subtree: String(tree), fill: (text) => text },
      ...tree.children.flatMap((child, slot) =>
        positions(child).map(({ subtree, fill }) => ({
          subtree,
          fill: (text) => print(tree, tree.children.with(slot, fill(text))),
        })),
      ),
    ];
    fc.assert(
      fc.property(texts, texts, seeds, (left, right, seed) => {
        const forest = new Forest(mixedPrimitives);
        const parents = [parseInto(forest, left), parseInto(forest, right)];
        const children = subtreeCrossover()(forest, { maxDepth: 17, maxSize: 1000 })(stream(seed), ...parents);
        const [a, b] = Program.detach(forest, parents);
        const swaps = positions(a).flatMap((x) =>
          positions(b).map((y) => `${x.fill(y.subtree)} & ${y.fill(x.subtree)}`),
        );
        expect(swaps).toContain(Program.detach(forest, children).join(" & "));
        expect([String(a), String(b)]).toEqual([left, right]);
      }),
    );
  });
});

describe("selection", () => {
  it("a tournament draws with replacement, and the first drawn wins a tie", () => {
    const [select, random] = [tournament({ size: 2 })({ fitness: Float64Array.of(2, 1, Infinity, 1) }), stream()];
    expectShares(() => select(random), { 0: 3 / 16, 1: 6 / 16, 2: 1 / 16, 3: 6 / 16 });
  });

  it("a cell mates with its fittest neighbour, and draws among ties", () => {
    const random = stream();
    expectShares(() => fittest()({ fitness: Float64Array.of(3, 1, 2, 1) })(random), { 1: 0.5, 3: 0.5 });
    expectShares(() => fittest()({ fitness: Float64Array.of(Infinity, Infinity) })(random), { 0: 0.5, 1: 0.5 });
  });

  it("the lowest scores come in the order of a stable sort", () => {
    fc.assert(
      fc.property(
        fc.array(fc.constantFrom(-Infinity, 0, 1, 2, Infinity), { minLength: 1 }),
        fc.nat(),
        (scores, wanted) => {
          const count = wanted % (scores.length + 1);
          const sorted = [...scores.keys()].sort((a, b) => (scores[a] === scores[b] ? 0 : scores[a] - scores[b]));
          expect(lowestIndices(Float64Array.from(scores), count)).toEqual(sorted.slice(0, count));
        },
      ),
    );
  });
});

describe("replacement on a grid", () => {
  it("is always, only if fitter, or by annealing", () => {
    const random = stream();
    const verdicts = (policy) => [1, 2, Infinity].map((candidate) => policy(0)(candidate, 2, random));
    expect([direct(), greedy(), probabilistic()].map(verdicts)).toEqual([
      [true, true, true],
      [true, false, false],
      [true, true, false],
    ]);
    const p = Math.exp(-0.25 / (0.5 * 0.95 ** 10));
    expectShares(() => probabilistic()(10)(5, 4, random), { true: p, false: 1 - p });
    expect(probabilistic()(0)(1, 0, random)).toBe(false);
  });
});

describe("a deme's generations", () => {
  it("stay well-formed and within the limits, and keep their elite", () => {
    const limits = fc.record({
      maxDepth: fc.integer({ min: 4, max: 8 }),
      maxSize: fc.integer({ min: 1, max: 60 }),
      elite: fc.nat(3),
    });
    fc.assert(
      fc.property(seeds, limits, (seed, { maxDepth, maxSize, elite }) => {
        const settings = {
          seed,
          size: 15,
          generations: 8,
          initialDepth: [2, 4],
          crossoverRate: 0.6,
          mutationRate: 0.3,
        };
        let earlier = [];
        for (const { forest, roots, fitness } of generationsOf(ant(), { ...settings, maxDepth, maxSize, elite })) {
          for (const program of Program.detach(forest, roots)) {
            expect(Program.parse(forest.primitives, String(program)).depth).toBeLessThanOrEqual(maxDepth);
            expect(nodesOf(program).length).toBeLessThanOrEqual(maxSize);
          }
          expect([...fitness.subarray(0, earlier.length)]).toEqual(earlier);
          earlier = [...fitness.toSorted().subarray(0, elite)];
        }
      }),
      { numRuns: 30 },
    );
  });

  it("refuse an operator or a selection that gives nonsense", () => {
    const breed = (settings) => () => [...generationsOf(ant(), { generations: 1, ...settings })];
    expect(breed({ crossover: () => () => [undefined, 0] })).toThrow("undefined is not a node of this forest");
    expect(breed({ selection: () => () => 0.5 })).toThrow("the selection chose place 0.5");
  });
});

describe("a front", () => {
  it("holds the points that no other covers", () => {
    fc.assert(
      fc.property(fc.array(fc.record({ size: fc.nat(6), fitness: fc.nat(6) })), (points) => {
        const beaten = (a, index) =>
          points.some(
            (b, other) =>
              b.size <= a.size && b.fitness <= a.fitness && (other < index || b.size < a.size || b.fitness < a.fitness),
          );
        const front = frontOf(points);
        expect(front).toEqual(points.filter((point, index) => !beaten(point, index)).sort((a, b) => a.size - b.size));
        expect(points.every(({ size, fitness }) => covers(front, size, fitness))).toBe(true);
      }),
    );
  });
});
