import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Forest } from "../../core/program/forest.ts";
import * as library from "../../index.ts";
import { FUNCTION_NAMES } from "../../problems/regression/functions/index.ts";
import { scratchFolder, scratchModule, skerry } from "../command.ts";
import { programs } from "../kit/index.ts";
import { interpreted, RICH } from "./custom/rich-programs.ts";

const { defineProblem, portableMath, toFunction, toSource } = library;

/** The module's exports, in a context that has only the language's own globals. */
function loaded(source) {
  const script = source.replace(/^export (const program|function createProgram)/gm, "$1");
  return runInNewContext(
    `"use strict"; ${script}; ({ createProgram, program: typeof program === "function" && program })`,
  );
}

const outputsOf = (problem, program) => {
  const forest = new Forest(problem.primitives);
  return [...problem.cases(forest, 0).outputs(Int32Array.of(program.addTo(forest)))[0]];
};

describe("as a function and as source, a program gives what it gave in the run", () => {
  it.each(RICH)("with %s", async (_, problem, { cases }) => {
    await fc.assert(
      fc.asyncProperty(programs(problem.primitives, { maxDepth: 4 }), async (program) => {
        const expected = JSON.stringify(cases.map((example) => interpreted(problem, program, example)));
        expect(JSON.stringify(cases.map(toFunction(problem, program)))).toBe(expected);
        expect(JSON.stringify(cases.map(loaded(await toSource(problem, program)).program))).toBe(expected);
      }),
      { numRuns: 10 },
    );
  });

  it.each([library.parity({ bits: 3 }), library.multiplexer({ addressBits: 1 })])("of $name", async (problem) => {
    const { all, terminals } = problem.primitives;
    const rows = Array.from({ length: 8 }, (_, setting) =>
      Object.fromEntries(terminals.map((symbol, bit) => [all[symbol].name, ((setting >> (2 - bit)) & 1) === 1])),
    );
    for (const program of fc.sample(programs(problem.primitives), 15)) {
      const expected = outputsOf(problem, program).map(Boolean);
      expect(rows.map(toFunction(problem, program))).toEqual(expected);
      expect(rows.map(loaded(await toSource(problem, program)).program)).toEqual(expected);
    }
  });

  it("of a regression, for each function and where it is protected", async () => {
    const pairs = [-2.5, 0, 0.5, 3].flatMap((a) => [-1.5, 0, 2].map((b) => [a, b]));
    const inputs = ["x", '"y"\n'].map((name, slot) => ({ name, values: pairs.map((pair) => pair[slot]) }));
    const problem = library.regression({ inputs, target: { ...inputs[0], name: "z" }, functions: FUNCTION_NAMES });
    const rows = pairs.map(([x, y]) => ({ x, '"y"\n': y }));
    for (const { name, arity } of problem.primitives.records) {
      const program = library.Program.parse(problem.primitives, `(${name} x${arity > 1 ? ' "\\"y\\"\\n"' : ""})`);
      const expected = outputsOf(problem, program);
      expect(rows.map(toFunction(problem, program))).toEqual(expected);
      const exported = loaded(await toSource(problem, program)).program;
      expect(rows.map(exported), name).toEqual(expected.map((value) => expect.closeTo(value, 12)));
    }
    expect(loaded(await toSource(library.koza1(), "(/ x (- x x))")).program({ x: 3 })).toBe(1);
    expect(() => toFunction(problem, "x")({ X: 1 })).toThrow('needs a number for "x"');
  });

  it("tree by tree", async () => {
    const [, problem] = RICH.find(([name]) => name === "trees and defined functions");
    const text = "(trees arg0 x x digit:4 (adf1 x))";
    for (const run of [toFunction(problem, text), loaded(await toSource(problem, text)).program])
      expect([run.name({ x: 1 }), run["a b"]({ x: 1 })]).toEqual([4, 1]);
  });
});

describe("a primitive whose text is not all of it", () => {
  const scale = 3;
  // biome-ignore lint/suspicious/noShadowRestrictedNames: a name that only looks standard is the case under test
  const Map = { size: 7 };
  const functions = {
    scaled: (a) => scale * a,
    sin: portableMath.sin,
    bound: ((by, a) => by + a).bind(undefined, 1),
    shadowed: (a) => a + (Map.size ?? 0),
    wide: { arity: 1, compute: (...values) => scale + values[0] },
  };
  const definition = { cases: [1, 2], terminals: { x: (x) => x }, error: (output) => Math.abs(output) };
  const problem = defineProblem({
    ...definition,
    functions: { ...functions, abs: Math.abs, root: (a) => Math.sqrt(a) },
  });

  it.each(Object.keys(functions))("must be given: %s", async (name) => {
    const source = await toSource(problem, `(abs (${name} x))`);
    const { program, createProgram } = loaded(source);
    expect(source).toContain(`//   functions["${name}"], which`);
    expect(program).toBe(false);
    expect(() => createProgram()).toThrow(`createProgram needs functions["${name}"]`);
    expect(createProgram({ functions })(2)).toBe(toFunction(problem, `(abs (${name} x))`)(2));
  });

  it("is not needed by a program that does not use it", async () => {
    expect(loaded(await toSource(problem, "(root (abs x))")).program(-9)).toBe(3);
  });
});

it("refuses the ant, whose primitives mean nothing outside its simulation", () => {
  expect(() => toFunction(library.ant(), "move")).toThrow("have no meaning outside its evaluator");
  expect(() => toFunction(library.quartic(), { fitness: 0 })).toThrow("program must be a Program");
});

it("the command prints a module that runs in a process of its own", async () => {
  const module = scratchModule(`import { defineExperiment, defineProblem } from "skerry";
    export default defineExperiment({ problem: defineProblem({
      cases: ["a"], terminals: { text: (text: string) => text }, functions: { "+": (a, b) => a + b },
      constants: () => "!", definedFunctions: { twice: { arity: 1 } }, error: (output) => output.length,
    }) });`);
  const { stdout } = await skerry(["source", module, '(trees (+ arg0 arg0) (+ (twice text) constant:"!"))']);
  const path = join(scratchFolder(), "winner.mjs");
  writeFileSync(path, `${stdout}console.log(program("no"));`);
  expect(execFileSync(process.execPath, [path], { encoding: "utf8" })).toBe("nono!\n");
});
