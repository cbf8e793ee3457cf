import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { Forest } from "../../../core/program/forest.ts";
import { HARD_LIMITS } from "../../../core/program/limits.ts";
import { PrimitiveSet } from "../../../core/program/primitives.ts";
import { Program } from "../../../core/program/program.ts";
import { parseInto } from "../../../core/program/text/text-form.ts";
import { Random } from "../../../core/random.ts";
import { subtreeCrossover } from "../../../core/variation/crossovers/subtree.ts";
import { subtreeMutation } from "../../../core/variation/mutations/subtree.ts";
import {
  constantMutation,
  hoistMutation,
  mixedCrossover,
  mixedMutation,
  onePointCrossover,
  pointMutation,
  shrinkMutation,
  sizeFairCrossover,
} from "../../../core/variation/parts.ts";
import { crossed, programs, seeds } from "../../kit/index.ts";

const plain = new PrimitiveSet([
  { name: "f", arity: 2 },
  { name: "g", arity: 2 },
  { name: "h", arity: 1 },
  { name: "x", arity: 0 },
  { name: "y", arity: 0 },
]);
const numeric = new PrimitiveSet([
  { name: "f", arity: 2 },
  { name: "x", arity: 0 },
  { name: "constant", arity: 0, draw: (random) => 1 + random.int(2) },
]);
const typed = new PrimitiveSet(
  [
    { name: "if", arity: 3, takes: ["flag", "real", "real"], returns: "real" },
    { name: "<", arity: 2, takes: ["real", "real"], returns: "flag" },
    { name: ">", arity: 2, takes: ["real", "real"], returns: "flag" },
    { name: "+", arity: 2, takes: ["real", "real"], returns: "real" },
    { name: "x", arity: 0, returns: "real" },
    { name: "y", arity: 0, returns: "real" },
  ],
  "real",
);

const DRAWS = 4000;

/** An operator's child, or its first child, in each of many draws. */
function offspring(operator, primitives, ...parents) {
  const forest = new Forest(primitives);
  const vary = operator(forest, HARD_LIMITS);
  const roots = parents.map((parent) => parseInto(forest, parent));
  const random = new Random({ seed: 1, purpose: "test" });
  return Program.detach(
    forest,
    Array.from({ length: DRAWS }, () => [vary(random, ...roots)].flat()[0]),
  );
}

/** Exactly these children come, each within five standard errors of its share of the weights. */
function expectShares(children, weights) {
  const texts = children.map(String);
  expect(new Set(texts)).toEqual(new Set(Object.keys(weights)));
  const total = Object.values(weights).reduce((sum, weight) => sum + weight);
  for (const [text, weight] of Object.entries(weights)) {
    const share = weight / total;
    const found = texts.filter((other) => other === text).length / DRAWS;
    expect(Math.abs(found - share), text).toBeLessThanOrEqual(5 * Math.sqrt((share * (1 - share)) / DRAWS));
  }
}

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

describe("point mutation", () => {
  test("changes any one node that has an alternative", () => {
    const children = offspring(pointMutation(), plain, "(f (h x) y)");
    expectShares(children, { "(g (h x) y)": 1, "(f (h y) y)": 1, "(f (h x) x)": 1 });
  });

  test("keeps to a signature, not just an arity", () => {
    const children = offspring(pointMutation(), typed, "(if (< x x) x x)").map(String);
    expect(children).toContain("(if (> x x) x x)");
    expect(children.join()).not.toContain("+");
  });

  test("may draw a constant again", () => {
    expectShares(offspring(pointMutation(), numeric, "7"), { x: 2, 1: 1, 2: 1 });
  });
});

describe("hoist mutation", () => {
  test("lifts any subtree into the place of any function above it", () => {
    const children = offspring(hoistMutation(), plain, "(f (h x) y)");
    expectShares(children, { "(h x)": 1, x: 1, y: 1, "(f x y)": 3 });
  });

  test("lifts only a subtree of the same type", () => {
    expectShares(offspring(hoistMutation(), typed, "(if (< y y) x x)"), { x: 1, y: 1 });
  });
});

describe("shrink mutation", () => {
  test("puts any terminal in the place of any function", () => {
    expectShares(offspring(shrinkMutation(), plain, "(f (h x) y)"), { x: 1, y: 1, "(f x y)": 1, "(f y y)": 1 });
  });

  test("passes over a type that has no terminal", () => {
    expectShares(offspring(shrinkMutation(), typed, "(if (< y y) x x)"), { x: 1, y: 1 });
  });
});

describe("constant mutation", () => {
  test("draws one constant again, also where equal ones are one node", () => {
    const children = offspring(constantMutation(), numeric, "(f 7 (f x 7))");
    expectShares(children, { "(f 1 (f x 7))": 1, "(f 2 (f x 7))": 1, "(f 7 (f x 1))": 1, "(f 7 (f x 2))": 1 });
  });

  test.for([-200, 0, 1e-6])("with a spread, adds noise in proportion to the constant %d", (value) => {
    const children = offspring(constantMutation({ spread: 0.1 }), numeric, String(value));
    const noise = children.map((child) => (child.value - value) / (0.1 * (Math.abs(value) || 1)));
    expect(Math.abs(mean(noise))).toBeLessThan(0.1);
    expect(Math.abs(mean(noise.map((step) => step * step)) - 1)).toBeLessThan(0.15);
  });

  test("never overflows", () => {
    const children = offspring(constantMutation({ spread: 10 }), numeric, String(Number.MAX_VALUE));
    expect(children.every(({ value }) => Number.isFinite(value))).toBe(true);
  });
});

test("a mutation that finds no point gives the parent", () => {
  for (const mutation of [hoistMutation(), shrinkMutation(), constantMutation()]) {
    for (const primitives of [plain, numeric]) expectShares(offspring(mutation, primitives, "x"), { x: 1 });
  }
});

describe("one-point crossover", () => {
  test("cuts anywhere in the common region but the root", () => {
    const children = offspring(onePointCrossover(), plain, "(f (h x) (f x x))", "(g (f y y) (g y y))");
    expectShares(children, {
      "(f (f y y) (f x x))": 1,
      "(f (h x) (g y y))": 1,
      "(f (h x) (f y x))": 1,
      "(f (h x) (f x y))": 1,
    });
  });

  test("makes nothing new of two equal parents", () => {
    fc.assert(
      fc.property(programs(typed), seeds, (parent, seed) => {
        expect(crossed(onePointCrossover(), typed, [parent, parent], seed).join()).toBe([parent, parent].join());
      }),
    );
  });
});

describe("size-fair crossover", () => {
  const chain = (length, end) => `${"(h ".repeat(length - 1)}${end}${")".repeat(length - 1)}`;
  const sizes = (crossover) => offspring(crossover, plain, chain(6, "x"), chain(40, "y")).map(({ size }) => size);

  test("keeps the mean size where subtree crossover would bloat", () => {
    expect(mean(sizes(subtreeCrossover()))).toBeGreaterThan(20);
    expect(Math.abs(mean(sizes(sizeFairCrossover())) - 6)).toBeLessThan(0.2);
  });

  test("inserts at most one more than twice what it removes", () => {
    const found = sizes(sizeFairCrossover());
    expect([Math.min(...found), Math.max(...found)]).toEqual([1, 13]);
  });
});

test("subtree crossover pairs a point with any of its type, preferring functions", () => {
  const children = offspring(
    subtreeCrossover({ functionBias: 1 }),
    typed,
    "(if (< x x) x x)",
    "(if (> y y) (+ y y) y)",
  );
  expectShares(children, { "(if (> y y) x x)": 2, "(if (> y y) (+ y y) y)": 1, "(+ y y)": 1 });
});

describe("a mix", () => {
  const giving = (text) => (forest) => () => parseInto(forest, text);

  test("draws its operators in proportion to their weights", () => {
    const mix = [
      { operator: giving("x"), weight: 0.5 },
      { operator: giving("(h x)"), weight: 0 },
      { operator: giving("y"), weight: 1.5 },
    ];
    expectShares(offspring(mixedMutation(mix), plain, "x"), { x: 1, y: 3 });
    expectShares(offspring(mixedCrossover(mix), plain, "x", "x"), { x: 1, y: 3 });
  });

  test.for([
    [[], /some operator a weight above 0/],
    [[{ operator: pointMutation(), weight: -1 }], /0.weight must be a number from 0/],
    [[pointMutation()], /must be a list such as \[\{ operator: subtreeMutation\(\), weight: 1 \}\]/],
  ])("refuses %j", ([mix, message]) => {
    expect(() => mixedMutation(mix)).toThrow(message);
  });
});

test("subtree mutation refuses a depth at which its subtrees would be huge, and never its default", () => {
  const functions = Array.from("fghijklm", (name) => ({ name, arity: 16 }));
  const wide = new Forest(new PrimitiveSet([...functions, { name: "x", arity: 0 }]));
  expect(() => subtreeMutation({ depth: 9 })(wide, HARD_LIMITS)).toThrow("depth must be less than 9");
  expect(() => subtreeMutation()(wide, HARD_LIMITS)).not.toThrow();
  expect(() => subtreeMutation({ depth: 12 })(new Forest(plain), HARD_LIMITS)).not.toThrow();
});

test.each([constantMutation, pointMutation, hoistMutation, shrinkMutation].map((create) => [create]))(
  "an operator that is set up again, as commands may do in every generation, keeps no more data by node: %#",
  (create) => {
    const forest = new Forest(numeric);
    create()(forest, HARD_LIMITS);
    const listen = vi.spyOn(forest, "listen");
    create()(forest, { maxDepth: 5, maxSize: 20 });
    expect(listen).not.toHaveBeenCalled();
  },
);
