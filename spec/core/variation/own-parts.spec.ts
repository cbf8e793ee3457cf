import { describe, expect, it } from "vitest";
import { Forest } from "../../../core/program/forest.ts";
import {
  ant,
  cellular,
  defineCrossover,
  defineMutation,
  defineSelection,
  evolve,
  koza1,
  nodeTags,
  Program,
  panmictic,
  Random,
  tournament,
} from "../../../index.ts";
import { checkCrossover, checkMutation, checkSelection } from "../../kit/index.ts";

const regrow = defineMutation((parent, { pick }) => {
  const point = pick(parent);
  return point.replace(point.grow(3));
});
const swap = defineCrossover((left, right, { pick }) => {
  const here = pick(left);
  const there = pick(right, here.accepts);
  return there && [here.replace(there.subtree), there.replace(here.subtree)];
});
const duel = defineSelection((contenders) => (random) => {
  const [first, second] = [random.pick(contenders), random.pick(contenders)];
  return second.fitness < first.fitness ? second : first;
});

const small = {
  problem: ant(),
  preset: "folino",
  model: panmictic(),
  population: 40,
  generations: 4,
  seed: 1,
  threads: 1,
};
const programsOf = async (options) =>
  (await evolve({ ...small, ...options }).result).population().map(({ program }) => String(program));

function onKoza1(mutation, text) {
  const { primitives } = koza1();
  const forest = new Forest(primitives);
  const mutate = mutation(forest, { maxDepth: 17, maxSize: 100 });
  const random = new Random({ seed: 1, purpose: "test" });
  const parent = Program.parse(primitives, text).addTo(forest);
  return { forest, next: () => String(Program.detach(forest, [mutate(random, parent)])[0]) };
}

describe("parts that work on plain programs", () => {
  it("obey the laws, even when they pay no heed to types or limits", () => {
    const careless = defineCrossover((left, right, { pick }) => [pick(left).replace(right), pick(right).subtree]);
    const byErrors = defineSelection(
      (all) => (random) => all.sort((a, b) => a.errors[0] - b.errors[0] || 0)[random.int(all.length) >> 1],
      { needs: ["cases"] },
    );
    checkMutation(regrow, { runs: 25 });
    for (const crossover of [swap, careless]) checkCrossover(crossover, { runs: 25 });
    for (const selection of [duel, byErrors]) checkSelection(selection, { runs: 25 });
  });

  it.each([panmictic(), cellular()])("select as the built-in tournament does in the $kind model", async (model) => {
    const expected = await programsOf({ model, selection: tournament({ size: 2 }) });
    expect(await programsOf({ model, selection: duel })).toEqual(expected);
  });

  it("breed the same while a measure follows node tags", async () => {
    const own = { selection: duel, crossover: swap, mutation: regrow, mutationRate: 0.4 };
    expect(await programsOf({ ...own, measures: [nodeTags()] })).toEqual(await programsOf(own));
  });

  it("reach each position that passes a test, and no other", () => {
    const wrap = defineMutation((parent, { pick, build }) => {
      const point = pick(parent, ({ name }) => name === "x");
      return point.replace(build("cos", point.subtree));
    });
    const children = new Set(Array.from({ length: 60 }, onKoza1(wrap, "(+ (* x x) (sin x))").next));
    expect(children).toEqual(
      new Set(["(+ (* (cos x) x) (sin x))", "(+ (* x (cos x)) (sin x))", "(+ (* x x) (sin (cos x)))"]),
    );
  });

  it("may keep a program or a point while the forest is renumbered", () => {
    const { primitives } = koza1();
    const forest = new Forest(primitives);
    const random = new Random({ seed: 1, purpose: "test" });
    let kept = null;
    const mutate = defineMutation((parent, { pick }) => {
      kept ??= pick(parent, ({ name }) => name === "sin");
      return kept.replace(parent);
    })(forest, { maxDepth: 17, maxSize: 100 });
    mutate(random, Program.parse(primitives, "(+ x (sin x))").addTo(forest));
    const roots = Int32Array.of(Program.parse(primitives, "(exp (log x))").addTo(forest));
    forest.compact([roots]);
    expect(String(Program.detach(forest, [mutate(random, roots[0])])[0])).toBe("(+ x (exp (log x)))");
  });

  it.each([
    [(parent, { pick }) => pick(parent), "a child must be a Program"],
    [(parent, { pick }) => pick(parent).replace("x"), "a program is needed here, not x"],
    [(parent, { pick }) => pick(parent).grow(99), "grow: depth must be a whole number from 1 to 12"],
    [(parent, { build }) => build("tan", parent), 'unknown function "tan"'],
    [(parent, { build }) => build("+", parent), "2 arguments"],
    [(_, { build }) => build(3), "this problem has no constants"],
  ])("name a mutation's mistake: %#", (mutate, message) => {
    expect(onKoza1(defineMutation(mutate), "x").next).toThrow(message);
  });

  it.each([
    [(all) => all[0], "must give another"],
    [() => () => 0, "must be one of the contenders"],
    [(all) => () => all[all[0].errors[0]], 'pass { needs: ["cases"] }'],
  ])("name a selection's mistake: %#", async (prepare, message) => {
    await expect(programsOf({ selection: defineSelection(prepare) })).rejects.toThrow(message);
  });
});
