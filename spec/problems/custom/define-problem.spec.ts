import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { createScorer, score } from "../../../core/evaluation/scorer.ts";
import { InputError } from "../../../core/input-error.ts";
import { Forest } from "../../../core/program/forest.ts";
import { Program } from "../../../core/program/program.ts";
import { parseInto } from "../../../core/program/text/text-form.ts";
import { ant } from "../../../problems/ant/ant.ts";
import { SANTA_FE } from "../../../problems/ant/santa-fe.ts";
import { defineProblem, typedPrimitives } from "../../../problems/custom/index.ts";
import { generationsOf } from "../../arbitraries.ts";
import { eventsOf, linesOf, scratchFolder, skerry } from "../../command.ts";
import { checkProblem, programs } from "../../kit/index.ts";

const arithmetic = {
  cases: [-2, 0, 0.5, 3].map((x) => ({ x, y: x * x })),
  terminals: { x: ({ x }) => x, one: () => 1 },
  functions: { "-": (a, b) => a - b, "/": (a, b) => a / b, abs: Math.abs, if: (a, b, c) => (a > 0 ? b : c) },
  constants: (random) => random.int(5) - 2,
  error: (output, { y }) => Math.abs(output - y),
};

/** The plain reference: walks the tree. */
function interpret(definition, { name, value, children }, state) {
  if (value !== undefined) return value;
  const thunks = children.map((child) => () => interpret(definition, child, state));
  if (children.length === 0) return definition.terminals[name](state);
  return definition.lazy?.[name]
    ? definition.lazy[name](state, ...thunks)
    : definition.functions[name](...thunks.map((thunk) => thunk()));
}

function plainFitness(definition, program) {
  const errors = definition.cases.map((example) => definition.error(interpret(definition, program, example), example));
  const sum = errors.reduce((total, error) => total + error, 0);
  return Number.isFinite(sum) ? sum : Number.POSITIVE_INFINITY;
}

function rowsOf(problem, text, seed = 0) {
  const forest = new Forest(problem.primitives);
  const roots = Int32Array.of(parseInto(forest, text));
  const cases = problem.cases(forest, seed);
  return { errors: [...cases.errors(roots)[0]], outputs: [...cases.outputs(roots)[0]] };
}

const manyCases = Array.from({ length: 400 }, (_, index) => ({ x: index / 100, y: 1 }));

describe.for([
  ["over columns", arithmetic],
  ["with no cache", { ...arithmetic, cacheMegabytes: 0 }],
  ["with a cache that overflows", { ...arithmetic, cases: manyCases, cacheMegabytes: 1 }],
  [
    "with values of mixed kinds",
    {
      ...arithmetic,
      functions: { "<": (a, b) => a < b, kind: (a) => (a === true ? "1" : a), same: (a, b) => Number(a === b) },
    },
  ],
  ["with a lazy function", { ...arithmetic, lazy: { unless: ({ x }, a, b) => (x > 0 ? a() : b()) } }],
])("a problem evaluated %s", ([, definition]) => {
  const problem = defineProblem(definition);

  test("gives each generation the fitness that walking its trees gives", () => {
    const settings = { size: 30, generations: 6, initialDepth: [2, 4], maxSize: 40 };
    for (const { forest, roots, fitness } of generationsOf(problem, settings)) {
      expect([...fitness]).toEqual(Program.detach(forest, roots).map((program) => plainFitness(definition, program)));
    }
  });

  test("is lawful", () => checkProblem(problem, { runs: 10 }));
});

describe("pure subtrees", () => {
  function counting(overrides) {
    const pair = vi.fn((a, _) => a);
    const definition = { cases: [1, 2, 3], terminals: { x: (x) => x }, error: () => 0, ...overrides };
    const problem = defineProblem({ ...definition, functions: { f: (a, b) => pair(a, b) } });
    // Values are kept only once `error` is known to answer at once.
    score(problem, "x");
    const run = {};
    const ofOneRun = { ...problem, evaluator: (forest, seed) => problem.evaluator(forest, seed, { run }) };
    const deme = () => {
      const forest = new Forest(problem.primitives);
      const scorer = createScorer(ofOneRun, forest, 1);
      return (...texts) => scorer(Int32Array.from(texts, (text) => parseInto(forest, text))).fitness;
    };
    return { deme, columns: () => pair.mock.calls.length / definition.cases.length };
  }
  const chain = (length) => `${"(f x ".repeat(length)}x${")".repeat(length)}`;

  test("are worked out once, across programs, generations and demes", () => {
    const { deme, columns } = counting();
    const [first, second] = [deme(), deme()];
    first("(f (f x x) (f x x))", "(f x (f x x))");
    expect(columns()).toBe(3);
    second("(f (f x (f x x)) x)");
    expect(columns()).toBe(4);
  });

  test("are forgotten past the budget, which counts the size of their values", () => {
    const recomputed = (value) => {
      const { deme, columns } = counting({ terminals: { x: () => value }, cacheMegabytes: 1 });
      const scoreAll = deme();
      scoreAll(chain(50));
      const before = columns();
      scoreAll(chain(10));
      return columns() - before;
    };
    expect(recomputed(1)).toBe(0);
    expect(recomputed(new Float64Array(10_000))).toBeGreaterThan(0);
  });
});

describe("a simulation", () => {
  test.for([0, 300])("calls its primitives in the order that walking the tree does, with %i more terminals", (more) => {
    const logged = (name) => (log) => log.push(name);
    const definition = {
      terminals: Object.fromEntries(Array.from({ length: 2 + more }, (_, index) => [`t${index}`, logged(index)])),
      functions: { "-": (a, b) => a - b, list: (a, b, c) => `${a},${b},${c}`.length, odd: (a) => a % 2 === 1 },
      lazy: { backwards: (_, a, b) => b() + 2 * a() + b() },
      constants: (random) => random.float(),
    };
    const outcome = (run) => ((log) => [run(log), log])([]);
    const seen = [];
    const simulate = (run) => seen.push(outcome(run));
    const problem = defineProblem({ ...definition, simulate });
    for (const { forest, roots } of generationsOf(problem, { size: 20, generations: 1, initialDepth: [3, 6] })) {
      for (const program of Program.detach(forest, roots)) {
        score(problem, program);
        expect(seen.pop()).toEqual(outcome((log) => interpret(definition, program, log)));
      }
    }
  });

  test("names the primitive that gives a promise, in a small program and in a large one", () => {
    const functions = { "+": (a, b) => a + b, late: (a) => Promise.resolve(a) };
    const problem = defineProblem({ terminals: { x: () => 1 }, functions, simulate: (run) => run() });
    for (const text of ["(late x)", "(+ (+ x x) (+ x (late x)))"])
      expect(() => score(problem, text)).toThrow('the primitive "late" must give its value at once');
  });

  test("of the ant agrees with the built-in one", () => {
    const rows = SANTA_FE.trim().split("\n");
    const pellets = rows.flatMap((row, y) => [...row].flatMap((square, x) => (square === "#" ? [y * 32 + x] : [])));
    const ahead = ({ x, y, dx, dy }) => ((y + dy + 32) % 32) * 32 + ((x + dx + 32) % 32);
    const act = (action) => (world) => world.steps-- > 0 && Object.assign(world, action(world));
    const problem = defineProblem({
      terminals: {
        left: act(({ dx, dy }) => ({ dx: dy, dy: -dx })),
        right: act(({ dx, dy }) => ({ dx: -dy, dy: dx })),
        move: act((world) => {
          world.food.delete(ahead(world));
          return { x: ahead(world) % 32, y: ahead(world) >> 5 };
        }),
      },
      functions: { progn2: (_a, _b) => {}, progn3: (_a, _b, _c) => {} },
      lazy: { "if-food-ahead": (world, yes, no) => (world.food.has(ahead(world)) ? yes() : no()) },
      simulate(run) {
        const world = { x: 0, y: 0, dx: 1, dy: 0, steps: 400, food: new Set(pellets) };
        while (world.steps > 0) run(world);
        return world.food.size;
      },
    });
    const builtIn = ant();
    fc.assert(
      fc.property(programs(problem.primitives), (program) => score(problem, program) === score(builtIn, program)),
    );
    expect(problem.cases).toBeUndefined();
  });

  const counter = defineProblem({
    cases: [2, 5],
    terminals: { up: (tally) => ++tally.count },
    lazy: { twice: (_, body) => body() && body(), never: (_, _body) => 0 },
    simulate: (run, wanted) => Math.abs(wanted - run({ count: 0 })),
  });

  test("runs a lazy argument as often as it is called, and gives each case an error", () => {
    expect(rowsOf(counter, "(twice (twice up))").errors).toEqual([2, 1]);
    expect(score(counter, "(never up)")).toBe(7);
    checkProblem(counter, { runs: 10 });
  });

  test("draws the same numbers for every program, and others for another case or seed", () => {
    const problem = defineProblem({ ...arithmetic, error: undefined, simulate: (_, __, random) => random.float() });
    const { errors } = rowsOf(problem, "x");
    expect(rowsOf(problem, "one").errors).toEqual(errors);
    expect(new Set([...errors, ...rowsOf(problem, "x", 1).errors]).size).toBe(8);
  });
});

test("cases give errors and outputs, and may be combined into a fitness to maximize", () => {
  const hits = (errors) => errors.filter((error) => error < 1).length;
  const problem = defineProblem({ ...arithmetic, combine: hits, maximize: true, goal: 4 });
  expect(rowsOf(problem, "(abs x)")).toEqual({ errors: [2, 0, 0.25, 6], outputs: [2, 0, 0.5, 3] });
  expect(score(problem, "(abs x)")).toBe(2);
  expect(problem).toMatchObject({ maximize: true, goal: 4 });
});

test("cases may be drawn from the run's seed", () => {
  const problem = defineProblem({ ...arithmetic, cases: (random) => [{ x: random.float(), y: 0 }] });
  const [first, other, again] = [1, 2, 1].map((seed) => score(problem, "x", seed));
  expect([first === again, first === other]).toEqual([true, false]);
});

test("typed primitives pass values of any kind", () => {
  const primitives = typedPrimitives()
    .terminal("word", "text", (word) => word)
    .constants("number", (random) => random.int(3))
    .function("drop", ["text", "number"], "text", (text, count) => text.slice(count))
    .function("length", ["text"], "number", (text) => text.length)
    .returning("text");
  const problem = defineProblem({ primitives, cases: ["skerry", "a"], error: (output) => output.length });
  expect(rowsOf(problem, "(drop word (length (drop word 2)))")).toEqual({ errors: [2, 1], outputs: [2, 1] });
  checkProblem(problem, { runs: 10 });
});

test("any name and any arity will do, as names never become code", () => {
  const name = '"); throw 1; /* ` \n';
  const sum = { arity: 16, compute: (...values) => values.reduce((total, value) => total + value) };
  const primitives = { terminals: { [name]: () => 2 }, functions: { [name]: sum } };
  const text = `(${Array(17).fill(JSON.stringify(name)).join(" ")})`;
  expect(score(defineProblem({ ...primitives, cases: [0], error: (output) => output }), text)).toBe(32);
  expect(score(defineProblem({ ...primitives, simulate: (run) => run() }), text)).toBe(32);
});

test("a primitive may have a name that objects inherit", () => {
  for (const definition of [
    { terminals: { __proto__: () => 2, constructor: () => 3 }, functions: { ["__proto__"]: (a, b) => a * b } },
    {
      terminals: { ["__proto__"]: () => 2, constructor: () => 3 },
      functions: { __proto__: { arity: 2, compute: (a, b) => a * b } },
    },
  ]) {
    const problem = defineProblem({ ...definition, cases: [0], error: (output) => output });
    expect(score(problem, "(__proto__ __proto__ constructor)")).toBe(6);
  }
});

test("a fresh scoring uses no kept values, and leaves those of a run as they are", () => {
  let factor = 2;
  const problem = defineProblem({
    cases: [1],
    terminals: { x: (x) => x },
    functions: { f: (a) => factor * a },
    error: (output) => output,
  });
  const evaluator = (options) => {
    const forest = new Forest(problem.primitives);
    const evaluate = problem.evaluator(forest, 1, options);
    return () => {
      const batch = { roots: Int32Array.of(parseInto(forest, "(f x)")), fitness: new Float64Array(1) };
      evaluate(batch);
      return batch.fitness[0];
    };
  };
  score(problem, "x");
  const running = evaluator();
  expect(running()).toBe(2);
  factor = 3;
  expect([evaluator({ fresh: true })(), running(), evaluator()()]).toEqual([3, 2, 3]);
});

test("a wide function may meet every mix of numbers and Booleans", () => {
  const count = { arity: 8, compute: (...values) => values.filter((value) => value === true).length };
  const definition = { cases: [0], terminals: { one: () => 1, yes: () => true }, functions: { count } };
  const problem = defineProblem({ ...definition, error: (output) => output });
  for (let bits = 0; bits < 100; bits++) {
    const terminals = Array.from({ length: 8 }, (_, bit) => ((bits >> bit) & 1 ? "yes" : "one"));
    expect(score(problem, `(count ${terminals.join(" ")})`)).toBe(terminals.filter((name) => name === "yes").length);
  }
});

test("arity is read from a function however it is written", () => {
  const sources = [
    "a => (a = 1)",
    "({ x = 1, ...rest }, [y = 2]) => x",
    "function named(a /* = ) */, b, // ...\n c) { let d = 1; }",
    "({ method(a, b) { return [...a]; } }).method",
    "Math.max",
    "((a, b, c) => a).bind(null, 1)",
  ];
  const functions = Object.fromEntries(sources.map((source) => [source, new Function(`return ${source}`)()]));
  const { all } = defineProblem({ ...arithmetic, functions }).primitives;
  expect(all.slice(0, sources.length).map(({ arity }) => arity)).toEqual([1, 2, 3, 2, 2, 2]);
});

describe("a mistake gets an error that names it", () => {
  const simulation = (simulate) => ({ cases: undefined, error: undefined, simulate });
  test.for([
    [{ functions: { f: 3 } }, 'the primitive "f" must be a function, not 3'],
    [{ functions: { f: Math.cube } }, 'the primitive "f" must be a function, not undefined'],
    [{ terminals: { x: "x" } }, 'the terminal "x" must be a function, not the text "x"'],
    [{ functions: { f: (a, b = 1) => a + b } }, '"f" has a default or rest parameter, which hides its arity'],
    [{ lazy: { f: (_, ...all) => all } }, '"f" has a default or rest parameter'],
    [{ functions: { f: () => 1 } }, '"f" takes no arguments, so it belongs among the terminals'],
    [{ lazy: { f: (body) => body() } }, '"f" takes no arguments after the state'],
    [{ functions: { f: { arity: 1, compute: Math.pow } } }, '"f" has parameters for 2 arguments, but is given 1'],
    [{ functions: { f: { arity: 17, compute: Math.max } } }, 'the arity of "f" must be a whole number from 0 to 16'],
    [{ lazy: { abs: (_, a) => a() } }, 'two primitives are called "abs"'],
    [{ functions: [Math.sin] }, "functions must be an object that lists them by name"],
    [{ functions: undefined }, "at least one function"],
    [{ primitives: typedPrimitives() }, 'primitives must be typedPrimitives()….returning("a type")'],
    [{ cases: undefined }, "error needs cases, and there are none"],
    [{ cases: [] }, "cases must hold from 1 to 10,000,000 cases, not 0"],
    [{ cases: () => {} }, "cases must be a list, not undefined"],
    [{ error: undefined }, "give either error"],
    [{ fitness: () => 0 }, "fitness is not an option"],
    [{ maximize: true }, "maximize needs combine"],
    [{ error: (output, { y }) => output - y }, "on x: the error of case 1 must be a number, 0 or more, not -6"],
    [{ error: (output, { y }) => output !== y }, "must be a number, 0 or more, not true"],
    [{ combine: (errors) => [...errors] }, "combine must give the fitness as a number, not a list"],
    [{ functions: { f: async (a) => a } }, 'the primitive "f" is async'],
    [{ lazy: { f: async (_, a) => a() } }, 'the primitive "f" is async'],
    [{ terminals: { x: async () => 1 } }, 'the terminal "x" is async'],
    [{ constants: async () => 1 }, "constants is async"],
    [{ combine: async () => 1 }, "combine is async"],
    [{ combine: () => Promise.reject(1) }, "combine must give the fitness as a number, not a promise"],
    [{ terminals: { x: () => Promise.reject(1) } }, 'the terminal "x" must give its value at once, not a promise'],
    [{ terminals: { x: () => Promise.reject(1) }, cases: [1] }, 'the terminal "x" must give its value at once'],
    [{ terminals: { x: () => Promise.reject(1) }, ...simulation((run) => run()) }, '"x" must give its value at once'],
    [{ terminals: { x: (example) => example.x++ }, cases: [{ x: 1 }] }, /changes (what it is given|a case)/],
    [{ terminals: { x: (list) => list.push(1) }, cases: [[1]], lazy: { f: (_, a) => a() } }, "changes a case"],
    [simulation(() => {}), "simulate must give the fitness as a number, not undefined"],
  ])("%#: $1", ([overrides, message]) => {
    const attempt = () => score(defineProblem({ ...arithmetic, ...overrides }), "x");
    expect(attempt).toThrow(InputError);
    expect(attempt).toThrow(message);
  });

  test.for([(a) => a.reverse(), (a) => a.sort(), (a) => a.fill(0)])("a function that changes its argument: %s", (f) => {
    const terminals = { x: (x) => [x + 1, x], typed: (x) => Float64Array.of(x + 1, x) };
    const problem = defineProblem({ cases: [1, 2], terminals, functions: { f }, error: () => 0 });
    for (const text of ["(f x)", "(f typed)"]) {
      expect(() => rowsOf(problem, text)).toThrow('the primitive "f" changes what it is given');
    }
  });

  test("a constant that is no finite number", () => {
    const problem = defineProblem({ ...arithmetic, constants: () => Number.NaN });
    expect(() => [...generationsOf(problem)]).toThrow("constants must draw finite numbers, not NaN");
  });

  test("a primitive that throws, with the program that made it", () => {
    const problem = defineProblem({ ...arithmetic, name: "big", functions: { big: (a) => BigInt(a) } });
    expect(() => score(problem, "(big x)")).toThrow(/the problem "big" failed on \(big x\): .*BigInt/);
  });
});

test("a typed problem with words, a defined function and mixed operators runs on threads as it does in process", {
  tags: "slow",
}, async () => {
  const path = join(scratchFolder(), "experiment.ts");
  writeFileSync(
    path,
    `import * as skerry from "skerry";
    const primitives = skerry.typedPrimitives<{ real: number; flag: boolean; word: string }, number>()
      .terminal("x", "real", (x) => x)
      .constants("word", (random) => "é ".repeat(random.int(3)))
      .function("length", ["word"], "real", (word) => word.length)
      .definedFunction("adf0", ["real"], "real")
      .constants("real", (random) => random.float())
      .function("*", ["real", "real"], "real", (a, b) => a * b)
      .function("<", ["real", "real"], "flag", (a, b) => a < b)
      .function("if", ["flag", "real", "real"], "real", (test, a, b) => (test ? a : b))
      .returning("real");
    const cases = (random) => Array.from({ length: 10 }, () => 4 * random.float() - 2);
    const mutations = [skerry.pointMutation(), skerry.constantMutation({ spread: 0.1 }), () => (_, parent) => parent];
    export default skerry.defineExperiment({
      problem: skerry.defineProblem({ primitives, cases, error: (output, x) => Math.abs(output - Math.abs(x)) }),
      crossover: skerry.sizeFairCrossover(),
      mutation: skerry.mixedMutation(mutations.map((operator) => ({ operator, weight: 1 }))),
      mutationRate: 0.3,
      initialPrograms: ["(trees arg0 (if (< x 0) 1 x))"],
    });`,
  );
  const run = (threads) =>
    skerry(`run ${path} --preset folino --population 100 --generations 12 --seed 3 --json --threads ${threads}`);
  const [alone, threaded] = await Promise.all([run(1), run(2)]);
  expect([alone.code, threaded.code], alone.stderr + threaded.stderr).toEqual([0, 0]);
  expect(linesOf(alone.stdout, "generation")).toHaveLength(13);
  expect(linesOf(threaded.stdout, "generation")).toEqual(linesOf(alone.stdout, "generation"));
  expect(eventsOf(threaded.stdout, "result")[0].best).toEqual(eventsOf(alone.stdout, "result")[0].best);
});
