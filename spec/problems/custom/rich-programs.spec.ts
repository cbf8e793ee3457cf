import fc from "fast-check";
import { describe, expect, it, test } from "vitest";
import { catalogue } from "../../../catalogue.ts";
import { Forest } from "../../../core/program/forest.ts";
import { pack, unpack, unpackPrograms } from "../../../core/program/pack.ts";
import { expandedSize } from "../../../core/program/trees/calls.ts";
import * as skerry from "../../../index.ts";
import {
  checkCrossover,
  checkMutation,
  checkProblem,
  crossed,
  mutated,
  primitiveSets,
  programs,
  seeds,
} from "../../kit/index.ts";
import { DEFINITIONS, interpreted, RICH } from "./rich-programs.ts";

const { defineProblem, evolve, Program, score, typedPrimitives } = skerry;
const FEW = { numRuns: 15 };
const operatorNamed = (name) => catalogue.get(name)();
const problemNamed = (name) => RICH.find(([other]) => other === name)[1];
const nodesOf = (program) => [program, ...program.children.flatMap(nodesOf)];
const evenly = (...operators) => operators.map((operator) => ({ operator, weight: 1 }));
const MUTATIONS = ["subtreeMutation", "pointMutation", "hoistMutation", "shrinkMutation", "constantMutation"];
const CROSSOVERS = ["subtreeCrossover", "onePointCrossover", "sizeFairCrossover"];

describe.each(RICH)("a program with %s", (_, problem, { cases, error }) => {
  const { primitives } = problem;

  it("parses back from its text, and travels packed, with one hash in every forest", () => {
    const forest = new Forest(primitives);
    fc.assert(
      fc.property(programs(primitives, { maxDepth: 4 }), (program) => {
        const roots = Int32Array.of(program.addTo(forest));
        forest.compact([roots]);
        expect(Program.parse(primitives, String(program)).addTo(forest)).toBe(roots[0]);
        const other = new Forest(primitives);
        const [copy] = unpack(other, pack(forest, roots));
        expect(String(Program.detach(other, [copy])[0])).toBe(String(program));
        expect([other.hashLow(copy), other.hashHigh(copy)]).toEqual([
          forest.hashLow(roots[0]),
          forest.hashHigh(roots[0]),
        ]);
      }),
      FEW,
    );
  });

  it("is lawful", () => checkProblem(problem, { runs: 2 }));

  it("has the fitness that a plain interpreter gives it, whatever was kept from its relatives", async () => {
    const result = await evolve({
      problem,
      preset: "burke",
      population: 40,
      generations: 6,
      selection: skerry.tournament({ size: 1 }),
      crossoverRate: 0.5,
      mutationRate: 0.5,
      mutation: skerry.mixedMutation(evenly(...MUTATIONS.map((name) => operatorNamed(name)))),
      maxDepth: 5,
      earlyStop: false,
      seed: 1,
    }).result;
    for (const individual of result.population()) {
      const program = Program.parse(primitives, String(individual.program));
      const expected = cases.reduce((sum, example) => sum + error(interpreted(problem, program, example)), 0);
      expect([individual.fitness, score(problem, program)]).toEqual([expected, expected]);
    }
  });
});

describe("constants", () => {
  const problem = problemNamed("kinds of constant");

  it("are written with their kind, which a number needs only where several could be meant", () => {
    const text = '(join digit:7 "any: value":{"a":["b c"]})';
    const { children } = Program.parse(problem.primitives, text);
    expect(children.map(({ name, constant, value }) => [name, constant, value])).toEqual([
      ["digit", 7, 7],
      ["any: value", { a: ["b c"] }, undefined],
    ]);
    expect(Object.isFrozen(children[1].constant.a)).toBe(true);
    expect(() => Program.parse(problem.primitives, "7")).toThrow("needs its kind here, as in digit:7");
    expect(() => Program.parse(problem.primitives, "digit:seven")).toThrow("must be JSON");
    expect(() => Program.parse(problem.primitives, 'word:"a"')).toThrow('unknown kind of constant "word"');
    expect(problemNamed("typed trees").primitives.kinds).toEqual(["number", "number2", "word"]);
  });

  it("stay numbers in a built-in problem", () => {
    const inputs = [{ name: "x", values: [1] }];
    const table = skerry.regression({ inputs, target: { name: "y", values: [1] }, constants: true });
    expect(() => score(table, '(+ x constant:"a")')).toThrow("must be a number");
  });

  it.each(["pointMutation", "constantMutation"])("keep their kind under %s", (name) => {
    const children = Array.from({ length: 40 }, (_, seed) =>
      mutated(operatorNamed(name), problem.primitives, "digit:77", seed),
    );
    const constants = children.filter(({ constant }) => constant !== undefined);
    expect(new Set(constants.map(({ name, value }) => `${name} ${value < 10}`))).toEqual(new Set(["digit true"]));
  });

  it("that are damaged on their way are refused, or are JSON still", () => {
    const forest = new Forest(problem.primitives);
    const words = pack(forest, [Program.parse(problem.primitives, '(join x "any: value":["abc"])').addTo(forest)]);
    fc.assert(
      fc.property(fc.nat(words.length - 1), fc.integer(), (place, word) => {
        try {
          for (const program of unpackPrograms(problem.primitives, words.with(place, word))) String(program);
        } catch (error) {
          expect(error).toBeInstanceOf(skerry.InputError);
        }
      }),
    );
  });

  it.each([
    [undefined, "undefined"],
    [new Date(0), "an instance of Date"],
    [[Number.NaN], "NaN"],
    [{ count: 1n }, "a bigint"],
    ["x".repeat(10_000), "one of over 10,000 characters"],
    [JSON.parse(`${"[".repeat(33)}${"]".repeat(33)}`), "one nested over 32 deep"],
  ])("must be JSON within the limits: %#", (value, fault) => {
    const { primitives } = defineProblem({ ...DEFINITIONS["kinds of constant"], constants: { odd: () => value } });
    expect(() => primitives.all[primitives.constant].draw()).toThrow(
      `constants.odd must draw JSON values, not ${fault}`,
    );
  });
});

describe("several trees", () => {
  const problem = problemNamed("trees and defined functions");
  const { primitives } = problem;
  const rich = { primitives: primitiveSets({ kinds: true, trees: true }), runs: 8 };
  const changed = (child, parent) => child.children.filter((tree, slot) => `${tree}` !== `${parent.children[slot]}`);

  test.each([...MUTATIONS, ...CROSSOVERS])("%s obeys the laws, and changes one tree at most", (name) => {
    const isMutation = MUTATIONS.includes(name);
    (isMutation ? checkMutation : checkCrossover)(operatorNamed(name), rich);
    const parents = programs(primitives, { maxDepth: 3 });
    fc.assert(
      fc.property(parents, parents, seeds, (left, right, seed) => {
        const [child] = isMutation
          ? [mutated(operatorNamed(name), primitives, left, seed)]
          : crossed(operatorNamed(name), primitives, [left, right], seed);
        expect(changed(child, left).length).toBeLessThan(2);
      }),
      FEW,
    );
  });

  it("let an operator of the user's build by name, in whichever tree it picks", () => {
    const wrap = skerry.defineMutation((parent, { pick, build }) => {
      const point = pick(parent);
      return point.replace(build("join", point.subtree, build({ name: "digit", constant: 3 })));
    });
    const parent = Program.parse(primitives, "(trees arg0 arg0 x x x)");
    const children = new Set(Array.from({ length: 40 }, (_, seed) => String(mutated(wrap, primitives, parent, seed))));
    // The second and the last tree may hold no digit.
    expect([...children].sort()).toEqual([
      "(trees (join arg0 digit:3) arg0 x x x)",
      "(trees arg0 arg0 (join x digit:3) x x)",
      "(trees arg0 arg0 x (join x digit:3) x)",
      "(trees arg0 arg0 x x x)",
    ]);
  });

  it("each get the whole of maxDepth, and expand no further than maxExpandedSize", async () => {
    const bounded = defineProblem({ ...DEFINITIONS["defined functions"], maxExpandedSize: 40 });
    const settings = { preset: "burke", population: 80, generations: 5, maxDepth: 3, earlyStop: false, seed: 1 };
    const measures = [skerry.schemaMatches({ pattern: "(join _ _)" })];
    const run = evolve({ ...settings, problem: bounded, measures, selection: skerry.tournament({ size: 1 }) });
    const counts = [];
    run.generations$.subscribe(({ measures }) => counts.push(measures.schemaMatches));
    const found = Array.from((await run.result).population(), ({ program }) =>
      Program.parse(bounded.primitives, `${program}`),
    );
    expect(Math.max(...found.flatMap(({ children }) => children.map(({ depth }) => depth)))).toBe(3);
    expect(counts.at(-1)).toBe(found.filter((program) => `${program}`.includes("(join")).length);
    const forest = new Forest(bounded.primitives);
    for (const program of found) {
      const calls = (tree) => nodesOf(tree).filter(({ name }) => name.startsWith("adf"));
      const size = (tree) => calls(tree).reduce((sum, { name }) => sum + size(program.children[name[3]]), tree.size);
      expect(expandedSize(forest, program.addTo(forest))).toBe(size(program.children[3]));
      expect(size(program.children[3])).toBeLessThanOrEqual(40);
    }
    const doubling = "(trees (join (join arg0 arg0) arg1) (adf0 (adf0 x x) x) (adf1 (adf1 x)) (join adf2 adf2))";
    expect(() => score(bounded, doubling)).toThrow("expand to 69 nodes, past the maxExpandedSize of 40");
  });

  it("keep apart the values of one body under other arguments, also in a call within a call", async () => {
    const nested = problemNamed("defined functions");
    const texts = [1, 2, 3].map((digit) => `(trees (join arg0 arg1) (adf0 arg0 x) x (adf1 digit:${digit}))`);
    const forest = new Forest(nested.primitives);
    const roots = Int32Array.from(texts, (text) => Program.parse(nested.primitives, text).addTo(forest));
    const fitness = new Float64Array(roots.length);
    await nested.evaluator(forest, 0)({ roots, fitness });
    expect([...fitness]).toEqual(texts.map((text) => score(nested, text)));
  });

  it("are refused where no program keeps to maxExpandedSize", async () => {
    const cramped = defineProblem({ ...DEFINITIONS["trees and defined functions"], maxExpandedSize: 1 });
    const run = async () => evolve({ problem: cramped, preset: "burke", seed: 1 }).result;
    await expect(run).rejects.toThrow("expand to 2 nodes, past the maxExpandedSize of 1");
  });

  it("run in order or one by one under simulate, and a call works each argument out once", () => {
    const counter = defineProblem({
      terminals: { tick: (clock) => ++clock.time },
      functions: { "+": (a, b) => a + b },
      definedFunctions: { twice: { arity: 1 } },
      trees: { first: {}, length: {} },
      simulate(run) {
        const clock = { time: 0 };
        expect([run(clock), run.length(clock), clock.time]).toEqual([{ first: 1, length: 4 }, 6, 3]);
        return 1;
      },
    });
    expect(score(counter, "(trees (+ arg0 arg0) tick (twice tick))")).toBe(1);
  });

  it.each([
    ["x", "it must be (trees <adf0> <adf1> <adf2> <name> <a b>)"],
    ["(trees x arg0 x x x)", 'unknown terminal "x" in adf0'],
    ["(trees (adf0 arg0 arg0) arg0 x x x)", 'unknown function "adf0" in adf0'],
    ["(trees arg0 arg0 x arg0 x)", 'unknown terminal "arg0" in name'],
  ])("cannot be read from %s", (text, message) => {
    expect(() => Program.parse(primitives, text)).toThrow(message);
  });
});

test.each([
  [{ constants: 3 }, "constants must be a function such as"],
  [{ constants: { digit: 3 } }, "constants.digit must be a function"],
  [{ terminals: { "digit:1": () => 1 } }, 'would read as a constant of the kind "digit"'],
  [{ trees: ["a"] }, "trees must be such as"],
  [{ trees: {} }, "trees must name at least one"],
  [{ trees: { a: { use: [] } } }, /trees\.a.*use/],
  [{ trees: { a: { uses: ["y"] } } }, 'trees.a uses "y", which is no primitive'],
  [{ trees: { a: { uses: ["join"] } } }, "trees.a cannot make a tree"],
  [{ trees: { a: { uses: ["x"] } } }, '"join" has no place in any tree'],
  [{ definedFunctions: { f: { arity: 17 } } }, "definedFunctions.f.arity must be"],
  [{ definedFunctions: { f: { arity: 1, uses: ["f"] } } }, 'definedFunctions.f uses "f", but there is no recursion'],
  [{ definedFunctions: { join: { arity: 1 } } }, "definedFunctions.join has the name of a primitive"],
  [{ definedFunctions: { main: { arity: 1 } } }, "definedFunctions.main has the name of another tree"],
  [{ trees: Object.fromEntries([..."abcdefghijklmnopq"].map((name) => [name, {}])) }, "trees.q is one too many"],
  [{ maxExpandedSize: 5 }, "maxExpandedSize limits the calls of defined functions"],
])("a definition with %j is refused", (fields, message) => {
  expect(() => defineProblem({ ...DEFINITIONS["kinds of constant"], ...fields })).toThrow(message);
});

test("a typed set's trees and defined functions are refused by name", () => {
  const numbers = () =>
    typedPrimitives()
      .terminal("x", "real", (x) => x)
      .function("-", ["real"], "real", (a) => -a);
  expect(() => numbers().returning({ a: "real", b: "flag" })).toThrow(
    'the tree "b" cannot make a tree of the type "flag"',
  );
  expect(() => numbers().definedFunction("f", ["real", "flag"], "real").returning("real")).toThrow(
    'the defined function "f" takes the type "flag", which nothing in its body can use',
  );
  expect(() => numbers().definedFunction("f", 2, "real")).toThrow("takes must be a list of types");
  expect(() => defineProblem({ primitives: numbers().returning("real"), trees: { a: {} }, simulate: () => 0 })).toThrow(
    "trees cannot go with primitives",
  );
});
