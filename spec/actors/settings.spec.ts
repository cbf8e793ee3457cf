import { join } from "node:path";
import fc from "fast-check";
import * as sk from "skerry";
import { describe, expect, test } from "vitest";
import { planOf } from "../../actors/experiment/plan.ts";
import { withModule } from "../../actors/experiment/user-module.ts";
import { scratchFolder } from "../command.ts";

const { cellular, defineProblem, evolve, islands, nsga2, panmictic, pointMutation, sendRandom } = sk;
const small = {
  problem: sk.parity({ bits: 2 }),
  preset: "folino",
  population: 12,
  generations: 1,
  seed: 1,
  threads: 1,
};
const mutation = pointMutation();
const simulation = { terminals: { x: () => 0 }, functions: { less: (a) => a - 1 }, simulate: (run) => run() };

test("islands share a population as evenly as they can", () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 20 }), fc.integer({ min: 40, max: 600 }), (count, population) => {
      const sizes = planOf({
        problem: small.problem,
        preset: "folino",
        model: islands({ count }),
        population,
      }).demes.map(({ size }) => size);
      expect(sizes.reduce((sum, size) => sum + size)).toBe(population);
      expect(sizes[0] - sizes.at(-1)).toBe(population % count === 0 ? 0 : 1);
      expect(sizes).toEqual(sizes.toSorted((a, b) => b - a));
    }),
  );
});

describe("a setting that would have no effect", () => {
  const guided = { problem: sk.parity({ bits: 3 }), preset: "auto", mutation: sk.guidedMutation() };

  test.for([
    [{ mutation, preset: "burke" }, "mutation needs a mutationRate above 0"],
    [{ mutation, crossoverRate: 1 }, "mutation needs a mutationRate above 0"],
    [{ crossover: sk.onePointCrossover(), mutationRate: 1 }, "crossover needs a crossoverRate above 0"],
    [{ model: islands({ demes: [{}, { mutation, mutationRate: 0 }] }) }, "model.demes.1.mutation needs"],
    [{ model: islands({ each: { mutation } }), mutationRate: 0 }, "model.each.mutation needs"],
    [{ model: islands({ each: { maxSize: 50 } }), maxSize: 40 }, "maxSize has no effect, as every island has its own"],
    [{ model: cellular(), selection: sk.tournament(), crossoverRate: 0 }, "selection only picks mates on a grid"],
    [{ ...guided, model: sk.panmictic() }, "mutation is guided only under a restartingBreeder"],
    [{ ...guided, selection: nsga2() }, "mutation is guided only under a restartingBreeder"],
    [
      { ...guided, model: cellular(), mutation: sk.mixedMutation([{ operator: guided.mutation, weight: 1 }]) },
      "mutation is guided only under",
    ],
    [{ ...guided, problem: sk.ant() }, "values of subtrees, which ant does not give"],
    [{ selection: nsga2(), elite: 1 }, "elite has no effect"],
    [{ model: islands({ migration: { rate: 0, send: sendRandom() } }) }, "send needs a migration rate above 0"],
    [{ model: islands({ count: 1, migration: { lag: 1 } }) }, "lag needs at least 2 islands"],
    [{ problem: defineProblem({ ...simulation, cacheMegabytes: 8 }) }, "cacheMegabytes has no effect"],
  ])("is refused: $1", ([settings, message]) => {
    expect(() => evolve({ ...small, ...settings })).toThrow(message);
  });

  test.for([
    { mutation, model: islands({ demes: [{ mutationRate: 0 }, {}, { mutation }] }) },
    { mutation, model: islands({ demes: [{ mutation }, {}, { mutationRate: 0 }] }) },
    { selection: nsga2(), elite: 0 },
    guided,
    { model: islands({ topology: sk.ring(), migration: { every: 5, rate: 0 } }) },
    withModule({ mutation, mutationRate: 0 }, { exported: { problem: small.problem, mutation } }),
  ])("is not one that some island uses, or that overrides switch off: %#", async (settings) => {
    expect((await evolve({ ...small, ...settings, earlyStop: false }).result).generation).toBe(1);
  });

  test("is refused in a study only if no group uses it", async () => {
    const settings = {
      problem: small.problem,
      population: 12,
      generations: 1,
      measures: [],
      preset: "burke",
      mutation,
    };
    const run = (vary) => sk.runStudy({ settings, vary, runs: 1 }, { out: join(scratchFolder(), "out"), threads: 1 });
    await expect(run({ elite: [0, 1] })).rejects.toThrow("mutation needs a mutationRate above 0");
    expect((await run({ mutationRate: [0, 0.1] })).failures).toEqual([]);
  });
});

test("the manual's conversion gives varOr's share of mutated children", async () => {
  const [cxpb, mutpb] = [0.9, 0.1];
  let mutated = 0;
  const counting = () => (_, parent) => {
    mutated++;
    return parent;
  };
  const rates = { crossoverRate: cxpb / (2 - cxpb), mutationRate: (2 * mutpb) / (2 - cxpb) };
  const breeding = { model: panmictic(), population: 1000, generations: 10, earlyStop: false, maxDepth: 3, elite: 0 };
  await evolve({ ...small, ...breeding, ...rates, mutation: counting }).result;
  expect(Math.abs(mutated / 10_000 - mutpb)).toBeLessThan(0.012);
});

test.for([
  ["a sum of errors", true, defineProblem({ ...simulation, cases: [1], simulate: () => 0 })],
  ["a built-in problem", true, { ...small.problem, evaluator: () => (batch) => batch.fitness.fill(0) }],
  ["a problem that says so", true, defineProblem({ ...simulation, simulate: () => 0, goal: 0 })],
  ["a simulation without cases", false, defineProblem({ ...simulation, simulate: () => 0 })],
  ["combined errors", false, defineProblem({ ...simulation, cases: [1], simulate: () => 0, combine: () => 0 })],
  [
    "a problem written by hand",
    false,
    { name: "own", primitives: small.problem.primitives, evaluator: () => (batch) => batch.fitness.fill(0) },
  ],
])("0 solves %s: %s", async ([, solved, problem]) => {
  expect(await evolve({ ...small, problem }).result).toMatchObject({ solved, generation: solved ? 0 : 1 });
});
