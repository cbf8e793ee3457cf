import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { PrimitiveSet } from "../../core/program/primitives.ts";
import { Program } from "../../core/program/program.ts";
import { checkTopology, populations, primitiveSets, programs, topologies } from "../kit/index.ts";

const arithmetic = new PrimitiveSet([
  { name: "+", arity: 2 },
  { name: "/", arity: 2 },
  { name: "x", arity: 0 },
  { name: "y", arity: 0 },
  { name: "constant", arity: 0, draw: (random) => random.int(10) },
]);

/** How fast-check prints the smallest example that it finds to fail. */
const smallest = (arbitrary, holds) => fc.stringify(fc.check(fc.property(arbitrary, holds)).counterexample[0]);

test("programs keep their depth, and parse back under the types of their set", () => {
  const examples = primitiveSets().chain((set) => fc.tuple(fc.constant(set), programs(set, { maxDepth: 4 })));
  fc.assert(
    fc.property(examples, ([set, program]) => {
      expect(program.depth).toBeLessThanOrEqual(4);
      expect(Program.parse(set, String(program))).toEqual(program);
    }),
  );
});

test("sets are typed, and have constants, as asked, and by default come in every kind", () => {
  const kinds = (options) =>
    new Set(fc.sample(primitiveSets(options), 100).map(({ types, constant }) => `${types.strong} ${constant >= 0}`));
  expect(kinds().size).toBe(4);
  expect([...kinds({ typed: true, constants: false })]).toEqual(["true false"]);
  expect([...kinds({ typed: false, constants: true })]).toEqual(["false true"]);
});

test("counterexamples shrink to the least that fails, and print readably", () => {
  expect(smallest(programs(arithmetic), (program) => !/\(\/ x y\)/.test(String(program)))).toBe("(/ x y)");
  expect(smallest(primitiveSets({ typed: false }), ({ maxArity }) => maxArity < 2)).toBe("f/2 x");
  expect(smallest(populations(arithmetic), ({ roots }) => roots.length < 2)).toBe("[x: 0, x: 0]");
  const silent = (topology) => topology({ deme: 0, count: 2, epoch: 0 }).length === 0;
  expect(smallest(topologies(), silent)).toBe("0→0");
});

test("in a population, equal programs have equal fitness and errors", () => {
  fc.assert(
    fc.property(populations(arithmetic, { minSize: 5 }), ({ roots, fitness, cases }) => {
      const errors = cases.errors(roots);
      const firsts = Array.from(roots, (root) => roots.indexOf(root));
      expect(firsts.map((first) => fitness[first])).toEqual([...fitness]);
      expect(firsts.map((first) => errors[first])).toEqual(errors);
    }),
    { numRuns: 30 },
  );
});

test("topologies are lawful", () => {
  for (const topology of fc.sample(topologies(), 10)) expect(() => checkTopology(topology, { runs: 10 })).not.toThrow();
});

test("the built kit works under node:test", async () => {
  const example = fileURLToPath(new URL("../../examples/operator-swap.ts", import.meta.url));
  const { stdout } = await promisify(execFile)(process.execPath, ["--import", "tsx", "--test-reporter=tap", example]);
  expect(stdout).toMatch(/# pass 2\n# fail 0/);
});
