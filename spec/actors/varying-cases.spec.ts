import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { informedSample } from "../../core/evaluation/down-sampling.ts";
import { Random } from "../../core/random.ts";
import {
  cellular,
  defineProblem,
  evolve,
  islands,
  lexicase,
  loadExperiment,
  nsga2,
  panmictic,
  resume,
  score,
} from "../../dist/index.js";
import { scratchFolder, scratchModule } from "../command.ts";
import { collect, outcomeOf } from "../runs.ts";

const language = {
  terminals: { x: (x) => x, one: () => 1 },
  functions: { "+": (a, b) => a + b, "*": (a, b) => a * b },
};
const cases = Array.from({ length: 40 }, (_, index) => index - 20);
const settings = { preset: "folino", population: 40, generations: 6, initialDepth: [2, 4], seed: 1, threads: 1 };

describe("a sample of the cases", () => {
  it("is all that is run, but for each generation's best", async () => {
    const seen = new Map();
    function simulate(run, x, _, { generation }) {
      seen.set(generation, [...(seen.get(generation) ?? []), x]);
      return Math.abs(run(x) - x * x - 0.5);
    }
    const problem = defineProblem({ ...language, cases, sample: { share: 0.1 }, simulate });
    const { best } = await evolve({ ...settings, problem, selection: lexicase() }).result;
    const samples = [0, 1, 2, 3, 4, 5, 6].map((generation) => [...new Set(seen.get(generation))]);
    expect(samples.map(({ length }) => length)).toEqual(Array(7).fill(4));
    expect(new Set(samples.map(String)).size).toBe(7);
    expect(seen.get(undefined).length).toBeLessThanOrEqual(15 * cases.length);
    expect(best.fitness).toBe(score(problem, best.program, 1));
  });

  it("does not solve a problem, however well it is fitted", async () => {
    const error = (output, x) => Math.abs(output - x) + Number(x === 7);
    const problem = defineProblem({ ...language, cases, sample: { share: 0.05 }, error });
    const run = evolve({ ...settings, problem, initialPrograms: ["x"] });
    const generations = collect(run.generations$);
    expect(await run.result).toMatchObject({ solved: false, ending: "finished", best: { fitness: 1 } });
    expect(generations.map(({ best }) => best)).toContain(0);
  });

  it("that is informed has one case of each kind before it has two of any", () => {
    const tables = fc.array(fc.array(fc.nat(1), { minLength: 3, maxLength: 3 }), { minLength: 1, maxLength: 20 });
    fc.assert(
      fc.property(tables, fc.nat(), (byCase, seed) => {
        const size = 1 + (seed % byCase.length);
        const errors = [0, 1, 2].map((program) => Float64Array.from(byCase, (row) => row[program]));
        const sample = [...informedSample(errors, size, new Random({ seed, purpose: "test" }))];
        const kinds = (rows) => new Set(rows.map(String)).size;
        expect([new Set(sample).size, kinds(sample.map((index) => byCase[index]))]).toEqual([
          size,
          Math.min(size, kinds(byCase)),
        ]);
      }),
    );
  });
});

it.each([
  ["elites", { model: panmictic() }],
  ["parents that compete", { model: panmictic(), selection: nsga2() }],
  ["cells", { model: cellular({ blocks: 2 }) }],
  ["migrants on their way", { model: islands({ count: 2, migration: { every: 2, lag: 2 } }) }],
])("scores %s again when fitness is noisy", async (_, options) => {
  const problem = defineProblem({
    ...language,
    noisy: true,
    simulate: (run, _, random) => Math.abs(run(3) - 20) + random.float(),
  });
  const individuals = (await evolve({ ...settings, ...options, problem }).result).population();
  expect(individuals.map(({ fitness }) => fitness)).toEqual(
    individuals.map(({ program }) => score(problem, program, 1, { generation: 6 })),
  );
  expect(score(problem, "x", 1, { generation: 5 })).not.toBe(score(problem, "x", 1, { generation: 6 }));
});

it("follows a moving target, whose best is that of the last generation", async () => {
  const problem = defineProblem({
    ...language,
    casesAt: (generation) => [generation + 1],
    error: (output, x) => Math.abs(output - 3 ** x - 0.5),
  });
  const run = evolve({ ...settings, problem });
  const generations = collect(run.generations$);
  const { best } = await run.result;
  expect([best.fitness, best.fitness]).toEqual([
    generations[6].best,
    score(problem, best.program, 1, { generation: 6 }),
  ]);
});

it("reports held-out cases for each best, and is not steered by them", async () => {
  const definition = { ...language, cases: [1, 2, 3], error: (output, x) => Math.abs(output - x * x * x - 0.5) };
  const problem = defineProblem({ ...definition, heldOut: [10] });
  const run = evolve({ ...settings, problem });
  const [events, { population }] = [collect(run.events$), await outcomeOf(run)];
  expect(population).toEqual((await outcomeOf(evolve({ ...settings, problem: defineProblem(definition) }))).population);
  for (const { program, heldOut } of [...events.filter(({ type }) => type === "best"), (await run.result).best]) {
    expect(heldOut).toBe(score(defineProblem({ ...definition, cases: [10] }), program));
  }
});

it("gives informed down-sampled lexicase one result in process, on threads and through a resume", async () => {
  const experiment = await loadExperiment(
    scratchModule(`
      import { casesSolved, defineExperiment, defineProblem, islands, lexicase } from "skerry";
      export default defineExperiment({
        problem: defineProblem({
          cases: ${JSON.stringify(cases)}, sample: { share: 0.2, informed: true },
          terminals: { x: (x) => x }, functions: { "+": (a, b) => a + b, "*": (a, b) => a * b, max: (a, b) => Math.max(a, b) },
          error: (output, x) => Math.abs(output - (x > 3 ? x * x : x + 1)),
        }),
        preset: "folino", model: islands({ count: 2, migration: { every: 2, lag: 1 } }), selection: lexicase(),
        measures: [casesSolved()], population: 40, generations: 8, seed: 1,
      });`),
  );
  const expected = await outcomeOf(evolve({ ...experiment, threads: 1 }));
  expect(await outcomeOf(evolve({ ...experiment, threads: 2 }))).toEqual(expected);
  const checkpoint = join(scratchFolder(), "saved");
  const first = evolve({ ...experiment, threads: 1, checkpoint });
  first.generations$.subscribe(({ generation }) => generation === 4 && first.abort());
  await first.result;
  const { result, population } = await outcomeOf(await resume(checkpoint));
  expect([result, population]).toEqual([expected.result, expected.population]);
});

it.each([
  [{ concurrency: 0 }, "concurrency must be a whole number"],
  [{ timeout: -1 }, "timeout must be a whole number"],
  [{ batchSize: 3 }, "batchSize needs evaluateBatch"],
  [{ sample: { share: 2 } }, "sample.share must be a number"],
  [{ sample: { share: 0.5 }, cases: undefined }, "sample needs cases"],
  [{ heldOut: [] }, "heldOut must hold from 1"],
  [{ evaluate: () => 0 }, "give either error"],
])("names the field of a bad definition: %j", (fault, message) => {
  expect(() => defineProblem({ ...language, cases, simulate: () => 0, ...fault })).toThrow(message);
});
