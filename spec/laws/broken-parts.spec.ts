import { Subject } from "rxjs";
import { describe, expect, test } from "vitest";
import { TaskQueue } from "../../actors/transport/task-queue.ts";
import { memoryTransport } from "../../actors/transport/transport.ts";
import { depthWeightedDistance, ekartNemethDistance } from "../../core/program/distances.ts";
import { PrimitiveSet } from "../../core/program/primitives.ts";
import { Cursor } from "../../core/variation/cursor.ts";
import { subtreeMutation } from "../../core/variation/mutations/subtree.ts";
import { grownTree } from "../../core/variation/random-trees.ts";
import { defineProblem } from "../../problems/custom/define-problem.ts";
import {
  checkCrossover,
  checkDistance,
  checkMeasure,
  checkMutation,
  checkProblem,
  checkSelection,
  checkTopology,
  checkTransport,
  LawError,
} from "../kit/index.ts";

const FEW_NODES = 16;

async function failureOf(check, part, options) {
  try {
    await check(part, options);
  } catch (error) {
    return error;
  }
}

/** The primitives and constants in a counterexample's programs, whose names are single letters. */
function nodesIn({ parents, a, b, c, batch, candidates, population }) {
  const individuals = [...`${candidates ?? population}`.matchAll(/program: ([^,]*),/g)].map(([, program]) => program);
  return [parents, a, b, c, batch, ...individuals].join(" ").match(/\b[a-z]\b|-?\d[\d.]*/g)?.length ?? 0;
}

/** Each row is a law, a part that breaks it, and options for the check. */
function catches(check, rows) {
  test.for(rows)("%s", async ([law, part, options]) => {
    const failure = await failureOf(check, part, { only: law, runs: 5000, ...options });
    expect(failure).toBeInstanceOf(LawError);
    expect(failure.law, failure.message).toBe(law);
    expect(nodesIn(failure.counterexample), failure.message).toBeLessThanOrEqual(FEW_NODES);
    expect(failure.message).toContain(`Replay it with { seed: ${failure.seed} }`);
  });
}

const blindSwap = (forest) => {
  const [a, b] = [new Cursor(forest), new Cursor(forest)];
  return (random, left, right) => {
    a.toRandomPoint(random, left, 0.5);
    b.toRandomPoint(random, right, 0.5);
    return [a.graft(b.node), b.graft(a.node)];
  };
};

const untyped = new PrimitiveSet([
  { name: "f", arity: 2 },
  { name: "x", arity: 0 },
  { name: "y", arity: 0 },
]);

describe("a broken crossover", () => {
  catches(checkCrossover, [
    ["gives well-formed programs", () => (_, left) => [left]],
    ["gives well-typed programs", blindSwap],
    ["keeps within the limits", blindSwap, { primitives: untyped }],
    // Equal subtrees are different nodes once they have tags.
    [
      "gives the same result for the same seed",
      (forest) => (_, a, b) => (a === b ? [forest.add(1), b] : [a, b]),
      { primitives: untyped },
    ],
  ]);

  test("may leave the limits to the engine if it says so", () => {
    expect(() => checkCrossover(blindSwap, { primitives: untyped, keepsLimits: false })).not.toThrow();
  });
});

describe("a broken mutation", () => {
  const compacting = (forest) => (random) => {
    const fresh = Int32Array.of(grownTree(forest, random, 1));
    forest.compact([fresh]);
    return fresh[0];
  };
  const rememberingNodes = (forest) => {
    const functions = new Map();
    return (_, parent) => {
      if (!functions.has(parent)) functions.set(parent, forest.arity(parent) > 0);
      return functions.get(parent) && parent % 2 === 0 ? forest.child(parent, 0) : parent;
    };
  };
  catches(checkMutation, [
    ["gives well-formed programs", (forest) => (_, parent) => parent + forest.count],
    ["leaves its parents untouched", compacting, { primitives: untyped }],
    ["gives well-typed programs", (forest) => (_, parent) => (forest.arity(parent) ? forest.child(parent, 0) : parent)],
    ["keeps within the limits", (forest) => (random) => grownTree(forest, random, 5)],
    ["gives the same result for the same seed", rememberingNodes, { primitives: untyped }],
    [
      "gives the same result for the same seed",
      (forest) => () => forest.add(Math.random() < 0.5 ? 1 : 2),
      { primitives: untyped },
    ],
  ]);
});

describe("a broken selection", () => {
  const uniform =
    ({ roots }) =>
    (random) =>
      random.int(roots.length);
  catches(checkSelection, [
    [
      "chooses among the candidates",
      ({ roots }) =>
        (random) =>
          random.int(roots.length + 1),
    ],
    [
      "chooses among the candidates",
      Object.assign((pool) => uniform(pool), { survival: ({ size }) => Array(size + 1).fill(0) }),
    ],
    [
      "leaves the candidates untouched",
      ({ fitness }) =>
        () =>
          fitness.sort().indexOf(fitness[0]),
    ],
    [
      "gives the same result for the same seed",
      ({ roots }) =>
        () =>
          roots.indexOf(Math.max(...roots)),
    ],
  ]);
});

describe("a broken distance", () => {
  const sizeGap = (forest) => (a, b) => forest.size(a) - forest.size(b);
  const squared = (forest) => (a, b) => depthWeightedDistance()(forest)(a, b) ** 2;
  catches(checkDistance, [
    ["is finite and not negative", sizeGap],
    ["is 0 from a program to itself", () => () => 1],
    ["is symmetric", (forest) => (a, b) => Math.max(0, sizeGap(forest)(a, b))],
    ["depends on the programs alone", () => (a, b) => Math.abs(a - b)],
    ["obeys the triangle inequality", squared, { metric: true, primitives: untyped }],
    [
      "tells different programs apart",
      ekartNemethDistance({ codes: { x: 1, y: 1 } }),
      { metric: true, primitives: untyped },
    ],
  ]);
});

describe("a broken measure", () => {
  const measure = (overrides) => ({
    name: "broken",
    summarize: ({ roots }) => roots.length,
    merge: (a, b) => a + b,
    value: (summary) => summary,
    ...overrides,
  });
  class Count {
    constructor(count) {
      this.count = count;
    }
    read() {
      return this.count;
    }
  }
  const distinctPerActor = ({ forest, roots }) => new Set(roots.map((root) => forest.hashLow(root))).size;
  catches(checkMeasure, [
    ["gives a number", measure({ value: () => undefined })],
    ["depends on the population alone", measure({ summarize: ({ roots }) => new Set(roots).size })],
    [
      "has summaries that can travel",
      measure({ summarize: () => new Count(1), merge: (a) => a, value: (summary) => summary.read() }),
    ],
    [
      "leaves the summaries that it merges untouched",
      measure({ summarize: () => [1], merge: (a, b) => a.push(...b) && a, value: () => 0 }),
    ],
    ["merges to the value of the whole", measure({ summarize: distinctPerActor })],
    // A sum of fractions depends on where it was cut.
    [
      "merges to the value of the whole",
      measure({ summarize: ({ fitness }) => fitness.reduce((sum, one) => sum + one) }),
      { primitives: untyped },
    ],
  ]);
});

describe("a broken topology", () => {
  let turn = 0;
  catches(checkTopology, [
    ["sends to demes that exist", ({ deme }) => [deme + 1]],
    ["gives the same result for the same seed", ({ count }) => [turn++ % count]],
  ]);
});

describe("a broken problem", () => {
  const problem = (overrides) => ({
    name: "broken",
    primitives: untyped,
    evaluator:
      () =>
      ({ fitness }) =>
        fitness.fill(1),
    ...overrides,
  });
  const rows = (row) => (forest) => ({ errors: (roots) => Array.from(roots, (root) => row(forest, root)) });
  let calls = 0;
  const counting = defineProblem({
    cases: [1],
    terminals: { x: () => calls++ },
    functions: { f: (a, b) => a + b },
    error: (output) => output,
  });
  catches(checkProblem, [
    [
      "leaves its programs untouched",
      problem({
        evaluator:
          () =>
          ({ roots }) =>
            roots.reverse(),
      }),
    ],
    [
      "has a fitness that depends on the program and the seed alone",
      problem({
        evaluator:
          () =>
          ({ fitness }) =>
            fitness.fill(fitness.length),
      }),
    ],
    ["has a fitness that depends on the program and the seed alone", counting],
    [
      "fills in each program's fitness",
      problem({
        evaluator:
          () =>
          ({ roots }) =>
            roots.map(() => 1),
      }),
    ],
    [
      "gives each program an error, 0 or more, for each case",
      problem({ cases: rows((forest, root) => new Float64Array(forest.size(root))) }),
    ],
    [
      "has cases that depend on the program and the seed alone",
      problem({ cases: rows((_, root) => Float64Array.of(root)) }),
    ],
    ["refines to a well-typed program that the seed decides", problem({ refiner: () => () => -1 })],
  ]);
});

describe("a broken transport", () => {
  const over = (transport) => ({ at: () => transport });
  const bending = (bend) => () => {
    const sound = memoryTransport(new TaskQueue());
    return over({ ...sound, publish: (subject, message) => sound.publish(...bend(subject, message)) });
  };
  const broadcasting = (schedule) => () => {
    const subjects = new Map([-1, 0, 1, 2].map((subject) => [subject, new Subject()]));
    return over({
      publish: (subject, message) => schedule(() => subjects.get(subject).next(message)),
      messages: (subject) => subjects.get(subject),
    });
  };
  const whole = "brings each message, whole, to its subject and no other";
  catches(checkTransport, [
    [whole, bending((subject, message) => [Math.abs(subject), message])],
    [whole, bending((subject, message) => [subject, JSON.parse(JSON.stringify(message))])],
    ["never delivers inside publish", broadcasting((deliver) => deliver())],
    ["keeps messages until their reader comes", broadcasting(queueMicrotask), { patience: 10 }],
  ]);
});

test("a failure prints its programs as text, and its seed finds it again", async () => {
  const careless = (forest) => subtreeMutation()(forest, { maxDepth: 100, maxSize: 1000 });
  const failure = await failureOf(checkMutation, careless, { primitives: untyped, seed: 77 });
  expect(failure.message).toMatch(/the child \(f .* is past them.*\n {2}primitives: f\/2 x y\n {2}parents: \[ x \]\n/);
  expect(failure).toMatchObject({ law: "keeps within the limits", seed: 77 });
  const replayed = await failureOf(checkMutation, careless, { primitives: untyped, seed: failure.seed });
  expect(replayed.message).toBe(failure.message);
});

test("an option that would leave a law unchecked is refused", () => {
  expect(() => checkDistance(ekartNemethDistance(), { metrics: true })).toThrow("metrics is not an option");
  expect(() => checkDistance(ekartNemethDistance(), { metric: "yes" })).toThrow("metric must be true, false or");
  expect(() => checkTopology(() => [99], { counts: [0] })).toThrow("counts.0 must be a whole number");
});
