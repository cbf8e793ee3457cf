import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Forest } from "../../core/program/forest.ts";
import { NodeMemo } from "../../core/program/node-memo.ts";
import { pack, unpack } from "../../core/program/pack.ts";
import { Program } from "../../core/program/program.ts";
import { parseInto } from "../../core/program/text/text-form.ts";
import { Random } from "../../core/random.ts";
import { Cursor } from "../../core/variation/cursor.ts";
import { rampedHalfAndHalf } from "../../core/variation/random-trees.ts";
import { parity } from "../../problems/boolean/parity.ts";
import { generationsOf, programTexts } from "../arbitraries.ts";
import { depthOf, mixedPrimitives, nodesOf } from "../plain-trees.ts";

const texts = programTexts(mixedPrimitives, { maxDepth: 5 });
const populations = fc.array(texts, { minLength: 1, maxLength: 12 });
const textsOf = (forest, roots) => Program.detach(forest, roots).map(String);
const plant = (forest, list) => Int32Array.from(list, (text) => parseInto(forest, text));
const hashOf = (forest, node) => `${forest.hashLow(node)} ${forest.hashHigh(node)}`;

describe("a forest", () => {
  it("holds each distinct subtree once", () => {
    fc.assert(
      fc.property(populations, (list) => {
        const forest = new Forest(mixedPrimitives);
        const subtrees = Program.detach(forest, plant(forest, list)).flatMap(nodesOf);
        expect(forest.count).toBe(new Set(subtrees.map(String)).size);
      }),
    );
  });

  it("knows each node's size, functions and depth", () => {
    fc.assert(
      fc.property(texts, (text) => {
        const forest = new Forest(mixedPrimitives);
        const root = parseInto(forest, text);
        const nodes = nodesOf(Program.parse(mixedPrimitives, text));
        const functions = nodes.filter(({ children }) => children.length > 0);
        expect([forest.size(root), forest.functionCount(root), forest.depth(root)]).toEqual([
          nodes.length,
          functions.length,
          depthOf(nodes[0]),
        ]);
      }),
    );
  });

  it("grafts the very node that building the child from its text gives", () => {
    fc.assert(
      fc.property(texts, texts, fc.nat(), (parent, donor, seed) => {
        const [forest, bare] = [new Forest(mixedPrimitives), new Forest(mixedPrimitives)];
        const cursor = new Cursor(forest);
        cursor.toRandomPoint(new Random({ seed, purpose: "test" }), parseInto(forest, parent), 0.5);
        const child = cursor.graft(parseInto(forest, donor));
        const [text] = textsOf(forest, [child]);
        const figures = (own, node) => [own.size(node), own.functionCount(node), own.depth(node), hashOf(own, node)];
        expect(figures(forest, child)).toEqual(figures(bare, parseInto(bare, text)));
        expect(parseInto(forest, text)).toBe(child);
      }),
    );
  });

  it("refuses to graft at a cursor that was placed before a compaction", () => {
    const forest = new Forest(mixedPrimitives);
    const roots = plant(forest, ["(not 1)", "(+ x (not x))"]).slice(1);
    const cursor = new Cursor(forest).toRoot(roots[0]).toChild(0);
    forest.compact([roots]);
    expect(() => cursor.graft(roots[0])).toThrow("a cursor must be placed again");
  });

  it("refuses to replace a child that a node does not have", () => {
    const forest = new Forest(mixedPrimitives);
    const [sum, leaf] = plant(forest, ["(+ x 1)", "x"]);
    expect(() => forest.withChild(sum, 2, leaf)).toThrow("no child in slot 2");
    expect(() => forest.withChild(leaf, 0, sum)).toThrow("no child in slot 0");
  });

  it("hashes a program alike in every forest", () => {
    fc.assert(
      fc.property(populations, texts, (others, text) => {
        const [bare, busy] = [new Forest(mixedPrimitives), new Forest(mixedPrimitives, true)];
        plant(busy, others);
        expect(hashOf(busy, parseInto(busy, text))).toBe(hashOf(bare, parseInto(bare, text)));
      }),
    );
  });

  it("uses all 64 bits: 300,000 subtrees collide in one half about as often as chance says, and never in both", () => {
    const forest = new Forest(mixedPrimitives);
    const random = new Random({ seed: 1, purpose: "test" });
    while (forest.count < 300_000) rampedHalfAndHalf(forest, random, [3, 8]);
    const nodes = Array.from({ length: forest.count }, (_, node) => node);
    const collisions = (hash) => nodes.length - new Set(nodes.map(hash)).size;
    expect(collisions((node) => hashOf(forest, node))).toBe(0);
    // About n² / 2³³ = 10 are expected.
    expect(collisions((node) => forest.hashLow(node))).toBeLessThan(30);
    expect(collisions((node) => forest.hashHigh(node))).toBeLessThan(30);
  });

  it("refuses a child that is not one of its nodes", () => {
    expect(() => new Forest(mixedPrimitives).add(0, [5])).toThrow("5 is not a node");
  });
});

describe("compaction", () => {
  it("keeps the live programs, their memos and their identity, and nothing else", () => {
    fc.assert(
      fc.property(populations, populations, fc.boolean(), (garbage, live, tagged) => {
        const forest = new Forest(mixedPrimitives, tagged);
        const memo = new NodeMemo(forest);
        plant(forest, garbage);
        const roots = plant(forest, live);
        for (let node = 0; node < forest.count; node++) memo.values[node] = forest.hashLow(node);
        forest.compact([roots]);
        expect(textsOf(forest, roots)).toEqual(live);
        expect(forest.count).toBe(new Set(Program.detach(forest, roots).flatMap(nodesOf)).size);
        expect(Array.from(roots, (root) => memo.values[root])).toEqual(
          Array.from(roots, (root) => forest.hashLow(root)),
        );
        expect(memo.values.subarray(forest.count).every(Number.isNaN)).toBe(true);
        expect(plant(forest, live)).toEqual(roots);
      }),
    );
  });

  it("keeps the hashes of nodes that were asked for before it, and finds those of the others", () => {
    fc.assert(
      fc.property(populations, populations, populations, (garbage, early, late) => {
        const [forest, bare] = [new Forest(mixedPrimitives), new Forest(mixedPrimitives)];
        plant(forest, garbage);
        forest.hashLow(plant(forest, early)[0]);
        const roots = plant(forest, [...early, ...late]);
        forest.compact([roots]);
        const hashes = (own, nodes) => Array.from(nodes, (node) => hashOf(own, node));
        expect(hashes(forest, roots)).toEqual(hashes(bare, plant(bare, [...early, ...late])));
      }),
    );
  });

  it("changes nothing in a run", () => {
    const history = (compact) =>
      Array.from(generationsOf(parity({ bits: 4 }), { generations: 30, compact }), ({ forest, roots, fitness }) => [
        Array.from(roots, (root) => hashOf(forest, root)),
        [...fitness],
      ]);
    expect(history(true)).toEqual(history(false));
  });
});

describe("packing", () => {
  it("carries programs to another forest, in words that do not depend on the first", () => {
    fc.assert(
      fc.property(populations, populations, (others, list) => {
        const [bare, busy] = [new Forest(mixedPrimitives), new Forest(mixedPrimitives)];
        pack(busy, plant(busy, others));
        const words = pack(busy, plant(busy, list));
        expect(textsOf(bare, unpack(bare, words))).toEqual(list);
        expect(pack(bare, plant(bare, list))).toEqual(words);
      }),
    );
  });

  it("carries tags", () => {
    const [from, to] = [new Forest(mixedPrimitives, true), new Forest(mixedPrimitives, true)];
    const [root] = unpack(to, pack(from, [from.add(1, [from.add(3, [], 7), from.add(3, [], 2 ** 40 + 1)], 9)]));
    const [left, right] = [to.child(root, 0), to.child(root, 1)];
    expect([to.tag(root), to.tag(left), to.tag(right), to.same(left, right)]).toEqual([9, 7, 2 ** 40 + 1, true]);
  });

  it("refuses damaged words, or reads them as well-formed programs", () => {
    fc.assert(
      fc.property(
        populations,
        fc.nat(),
        fc.oneof(fc.integer(), fc.integer({ min: -2, max: 9 })),
        fc.nat(3),
        (list, at, word, cut) => {
          const forest = new Forest(mixedPrimitives);
          const words = pack(forest, plant(forest, list));
          words[at % words.length] = word;
          let read = [];
          try {
            read = textsOf(forest, unpack(forest, words.subarray(0, words.length - cut)));
          } catch (error) {
            expect(error.message).toMatch(/^packed programs are damaged/);
          }
          expect(textsOf(forest, plant(forest, read))).toEqual(read);
        },
      ),
      { numRuns: 500 },
    );
  });

  it("refuses a few words that would unfold into a huge tree", () => {
    const doublings = Array.from({ length: 40 }, (_, node) => [1, node, node]).flat();
    expect(() => unpack(new Forest(mixedPrimitives), Int32Array.of(0, 1, 40, 3, ...doublings))).toThrow(
      "past the limits",
    );
  });
});

it("a forest that is a small share of its run keeps no more garbage than live nodes", () => {
  const garbageKept = (share) => {
    const forest = new Forest(mixedPrimitives);
    forest.own(share)([Int32Array.from({ length: 1000 }, (_, value) => forest.addConstant(value))]);
    while (!forest.crowded) forest.addConstant(forest.count);
    return Math.floor(forest.count / 1000) - 1;
  };
  expect([1, 1 / 1000].map(garbageKept)).toEqual([3, 1]);
});
