import fc from "fast-check";
import { expect, test } from "vitest";
import { Forest } from "../../core/program/forest.ts";
import { luby } from "../../core/search/attempt.ts";
import { grownTree } from "../../core/variation/random-trees.ts";
import { ant, defineProblem, indented, multiplexer, Program, Random, score, shrink } from "../../index.ts";

const programs = fc.tuple(fc.constantFrom(ant(), multiplexer({ addressBits: 2 })), fc.nat()).map(([problem, seed]) => {
  const forest = new Forest(problem.primitives);
  return { problem, program: Program.detach(forest, [grownTree(forest, new Random({ seed, purpose: "test" }), 7)])[0] };
});

test("a shrunk program is no larger and no less fit, within the evaluations allowed", () =>
  fc.assert(
    fc.asyncProperty(programs, fc.nat(200), async ({ problem, program }, evaluations) => {
      let scored = 0;
      const evaluator = (forest) => {
        const evaluate = problem.evaluator(forest, 0);
        return (batch) => {
          scored += batch.roots.length;
          return evaluate(batch);
        };
      };
      const found = await shrink({ ...problem, evaluator }, program, { evaluations });
      expect(found.program.size).toBeLessThanOrEqual(program.size);
      expect(found.fitness).toBeLessThanOrEqual(score(problem, program));
      expect(found.fitness).toBe(score(problem, found.program));
      expect(scored).toBeLessThanOrEqual(1 + evaluations);
    }),
    { numRuns: 30 },
  ));

test("shrinking drops what does nothing, also where fitness is awaited and maximized", async () => {
  const problem = defineProblem({
    terminals: { x: (x) => x, one: () => 1 },
    functions: { "+": (a, b) => a + b, "-": (a, b) => a - b },
    simulate: async (run) => 5 - Math.abs(run(3) - 6) - Math.abs(run(5) - 10),
    maximize: true,
  });
  const { program, fitness } = await shrink(problem, "(+ (- (+ x one) one) (+ x (- x x)))");
  expect([String(program), fitness]).toEqual(["(+ x x)", 5]);
});

test("an indented program keeps to the width, and parses as itself", () =>
  fc.assert(
    fc.property(programs, fc.integer({ min: 40, max: 100 }), ({ problem, program }, width) => {
      const text = indented(program, width);
      expect(String(Program.parse(problem.primitives, text))).toBe(String(program));
      expect(text.split("\n").filter((line) => line.replace(/\)+$/, "").length > width)).toEqual([]);
      expect(text.includes("\n")).toBe(String(program).length > width);
    }),
  ));

test("attempts last as Luby's sequence says", () => {
  expect(Array.from({ length: 15 }, (_, index) => luby(index + 1)).join("")).toBe("112112411211248");
});
