import fc from "fast-check";
import { expect, test } from "vitest";
import { TUNING } from "../../bench/solving/problems.ts";
import { Forest } from "../../core/program/forest.ts";
import { addProgram, Program } from "../../core/program/program.ts";
import { firstSample } from "../../core/search/sampled-cases.ts";
import { Semantics } from "../../core/search/semantics.ts";
import { Grafter } from "../../core/search/subtrees/graft.ts";
import { tuneConstants } from "../../core/search/subtrees/tuning.ts";
import { grownTree } from "../../core/variation/random-trees.ts";
import { koza1, multiplexer, Random } from "../../index.ts";

const named = (name) => TUNING.find((problem) => problem.name === name);

function followed(problem, text) {
  const forest = new Forest(problem.primitives);
  const cases = problem.cases(forest, 1);
  const random = new Random({ seed: 1, purpose: "test" });
  const places = firstSample(cases.subtrees.caseCount, random);
  const semantics = Semantics.of(forest);
  semantics.follow(cases.subtrees, places, 3);
  const root = text && addProgram(forest, text);
  semantics.begin(Int32Array.from(text ? [root] : []), 30);
  const errorOf = (node) => cases.errors(Int32Array.of(node))[0].reduce((sum, error) => sum + error);
  return { forest, cases, places, semantics, random, root, errorOf, ...semantics.generation };
}

test.each([multiplexer({ addressBits: 3 }), koza1(), named("median"), named("initials")])(
  "errors on the sample of $name are those of the whole problem, and a simplified program keeps them",
  (problem) => {
    const { forest, cases, places, semantics, known } = followed(problem);
    const property = fc.property(fc.nat(), (seed) => {
      const root = grownTree(forest, new Random({ seed, purpose: "test" }), 3);
      const [all] = cases.errors(Int32Array.of(root));
      const expected = Array.from(places, (place) =>
        Number.isNaN(all[place]) ? Number.POSITIVE_INFINITY : all[place],
      );
      const [found, simplified] = semantics.cases.errors([root, known.simplify(root)]);
      expect([...found]).toEqual(expected);
      expect(forest.size(known.simplify(root))).toBeLessThanOrEqual(forest.size(root));
      expect([...simplified]).toEqual(
        expected.map((error) => (Number.isFinite(error) ? expect.closeTo(error, 2) : error)),
      );
    });
    fc.assert(property, { numRuns: 40 });
  },
);

test.each([
  ["a gate", named("adder bit 2"), "(xor (xor b2 b5) (or (and b1 b4) (and (or b1 b4) b0)))", "best"],
  ["a condition", named("collatz step"), "(if (< a b) (div a 2) (+ 1 (* a 3)))", "best"],
  ["a pair of terms", named("nguyen3"), "(+ x (* (* x x) (+ (/ x x) x)))", "exact"],
])("grafts find what a program lacks: %s", (_, problem, text, method) => {
  const { semantics, cases, places, root, random, errorOf } = followed(problem, text);
  semantics.follow(cases.subtrees, places, 30);
  semantics.begin(Int32Array.of(root), 30);
  const { known, traits } = semantics.generation;
  const children = Array.from({ length: 400 }, () => new Grafter(known, traits, random, 30)[method](root) ?? root);
  expect(errorOf(root)).toBeGreaterThan(0.1);
  expect(children.some((child) => errorOf(child) < 1e-9)).toBe(true);
});

test("tuning finds real constants", () => {
  const { forest, known, traits, root } = followed(named("keijzer14"), "(/ 7 (+ 2.2 (+ (* x x) (* y y))))");
  const [tuned] = Program.detach(forest, [tuneConstants(known.sample, traits.targets, traits.tunable, root)]);
  expect([tuned.children[0].value, tuned.children[1].children[0].value]).toEqual([
    expect.closeTo(8),
    expect.closeTo(2),
  ]);
});

test("the library keeps no memory of the subtrees that it has passed over", () => {
  const { known } = followed(named("majority5"));
  const columns = [...known.library.byKey.values()].map(({ behavior }) => behavior.codes);
  expect(columns.length).toBeGreaterThan(50);
  expect(columns.filter(({ buffer, byteLength }) => buffer.byteLength > byteLength)).toEqual([]);
});
