import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../core/input-error.ts";
import { Forest } from "../../core/program/forest.ts";
import { withinLimits } from "../../core/program/limits.ts";
import { PrimitiveSet } from "../../core/program/primitives.ts";
import { Program } from "../../core/program/program.ts";
import { isWellTyped } from "../../core/program/typing.ts";
import { Random } from "../../core/random.ts";
import { Cursor } from "../../core/variation/cursor.ts";
import { foundingTree, fullTree, grownTree, meanFullSizes } from "../../core/variation/random-trees.ts";
import { evolve, panmictic } from "../../index.ts";
import { generationsOf } from "../arbitraries.ts";
import { primitiveSets, seeds } from "../kit/index.ts";

/** Each primitive is written as its name, its arguments' types and its result's. */
function setOf(root, ...signatures) {
  const primitives = signatures.map((signature) => {
    const [name, ...takes] = signature.split(" ");
    const returns = takes.pop();
    return { name, arity: takes.length, takes, returns };
  });
  return new PrimitiveSet(primitives, root);
}

// The shallowest program has depth 3 and 7 nodes, and the smallest has depth 4 and 4 nodes.
const deep = setOf(
  "flag",
  "between real real real flag",
  "not flag flag",
  "odd whole flag",
  "round real whole",
  "sum list real",
  "+ real real real",
  "xs list",
);

/** The plain reference: the type of a tree by its primitives' names, or undefined if it has none. */
function typeByHand(forest, node) {
  const { takes, returns } = forest.primitives.all[forest.symbol(node)];
  return takes.every((type, slot) => typeByHand(forest, forest.child(node, slot)) === type) ? returns : undefined;
}

const streamOf = (seed) => new Random({ seed, purpose: "test" });

describe("a typed set is refused", () => {
  test.for([
    [
      ["real", "< real real flag", "x real"],
      /"<" returns the type "flag", which has no place in a program of the type "real"/,
    ],
    [["text", "+ real real real", "x real"], /no primitive returns the type "text", which a program must return/],
    [["real", "if bool real real real", "x real"], /no primitive returns the type "bool", which "if" takes/],
    [["real", "sum list real", "rest list list", "x real"], /no tree of the type "list" can end/],
    [["a", "f b a", "g a b", "x c"], /no tree of the type "a" or "b" can end/],
    [[undefined, "f a a", "x a"], /"f" has types, so the set must name the type that a program returns/],
    [["a", "f a a", "x"], /"x" must name the type that it returns/],
  ])("%j", ([definition, message]) => {
    expect(() => setOf(...definition)).toThrow(InputError);
    expect(() => setOf(...definition)).toThrow(message);
  });
});

describe("random trees", () => {
  test("are well typed, and no deeper than asked or than they have to be", () => {
    fc.assert(
      fc.property(primitiveSets({ typed: true }), fc.integer({ min: 1, max: 5 }), seeds, (set, depth, seed) => {
        const forest = new Forest(set);
        for (const [type, name] of set.types.names.entries()) {
          for (const method of [fullTree, grownTree]) {
            const root = method(forest, streamOf(seed), depth, type);
            expect(typeByHand(forest, root)).toBe(name);
            expect(forest.depth(root)).toBeLessThanOrEqual(Math.max(depth, set.types.shallowest(type)));
          }
        }
      }),
    );
  });

  test("by FULL have the mean size that set-up expects", () => {
    const forest = new Forest(deep);
    const random = streamOf(1);
    const expected = meanFullSizes(deep.types, 6);
    for (let depth = 1; depth <= 6; depth++) {
      const sizes = Array.from({ length: 2000 }, () => forest.size(fullTree(forest, random, depth)));
      expect(sizes.reduce((sum, size) => sum + size) / sizes.length / expected[depth]).toBeCloseTo(1, 1);
    }
  });

  test.for([
    { maxDepth: 3, maxSize: 7 },
    { maxDepth: 4, maxSize: 4 },
  ])("found a population within the tightest limits, %j", (limits) => {
    fc.assert(
      fc.property(seeds, (seed) => {
        const forest = new Forest(deep);
        const root = foundingTree(forest, streamOf(seed), [1, 3], limits);
        expect([withinLimits(forest, root, limits), typeByHand(forest, root)]).toEqual([true, "flag"]);
      }),
    );
  });
});

test("the type check agrees with a plain one, on trees put together at random", () => {
  const verdicts = new Set();
  fc.assert(
    fc.property(primitiveSets({ typed: true, constants: false }), seeds, (set, seed) => {
      const forest = new Forest(set);
      const random = streamOf(seed);
      const nodes = set.terminals.map((symbol) => forest.add(symbol));
      for (let round = 0; round < 30; round++) {
        const node = forest.add(
          random.pick(set.functions),
          Array.from({ length: 4 }, () => random.pick(nodes)),
        );
        expect(isWellTyped(forest, node)).toBe(typeByHand(forest, node) === "A");
        verdicts.add(isWellTyped(forest, node));
        nodes.push(node);
      }
    }),
  );
  expect(verdicts.size).toBe(2);
});

test.for([
  ["(sum xs)", 'a program must return the type "flag", but there is "real" at character 1'],
  ["(odd (sum xs))", '"odd" takes the type "whole", but there is "real" at character 6'],
  ["(odd (round (sum xs)) xs)", '"odd" takes 1 argument but has 2'],
])("the text %s is refused", ([text, message]) => {
  expect(() => Program.parse(deep, text)).toThrow(message);
});

describe("the engine", () => {
  const problem = {
    name: "large",
    primitives: deep,
    evaluator:
      (forest) =>
      ({ roots, fitness }) =>
        fitness.set(Array.from(roots, (root) => 1 / forest.size(root))),
  };
  const blindly = (forest) => {
    const [to, from] = [new Cursor(forest), new Cursor(forest)];
    return (random, parent, donor = parent) =>
      to.toRandomPoint(random, parent, 0.5).graft(from.toRandomPoint(random, donor, 0.5).node);
  };
  const blindCrossover = (forest) => {
    const graft = blindly(forest);
    return (random, left, right) => [graft(random, left, right), graft(random, right, left)];
  };

  test.for([
    ["crossover", problem, { crossover: blindCrossover }],
    ["mutation", problem, { mutation: blindly, crossoverRate: 0, mutationRate: 1 }],
    ["refiner", { ...problem, refiner: blindly }, {}],
  ])("admits no ill-typed child of a %s", ([, given, options]) => {
    for (const { forest, roots } of generationsOf(given, { generations: 5, ...options })) {
      expect(new Set(Array.from(roots, (root) => typeByHand(forest, root)))).toEqual(new Set(["flag"]));
    }
  });

  const run = async (options) =>
    evolve({ problem, preset: "folino", model: panmictic(), population: 10, generations: 1, ...options }).result;

  test("starts deeper than the initial depth where the types need it", async () => {
    const { best } = await run({ initialDepth: [1, 2], generations: 0 });
    expect(best.program.depth).toBe(3);
  });

  test.for([
    [{ maxDepth: 2 }, /maxDepth.*type "flag".*depth 3/],
    [{ maxSize: 3 }, /maxSize.*type "flag".*4 nodes/],
    [{ maxDepth: 3, maxSize: 6 }, /maxSize.*type "flag".*7 nodes/],
  ])("refuses limits that no program meets, %j", async ([limits, message]) => {
    await expect(run(limits)).rejects.toThrow(message);
  });
});
