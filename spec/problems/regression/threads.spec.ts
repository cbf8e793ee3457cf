import { Worker } from "node:worker_threads";
import fc from "fast-check";
import { expect, it, onTestFinished, vi } from "vitest";
import { planOf } from "../../../actors/experiment/plan.ts";
import { serialize } from "../../../actors/experiment/serialization.ts";
import { Random } from "../../../core/random.ts";
import {
  cellular,
  defineRegressionFunction,
  evolve,
  islands,
  lexicase,
  panmictic,
  regression,
} from "../../../index.ts";
import { hostsAmong, splitsRows, withSharedTable } from "../../../platform/threads/split-rows.ts";
import { LoadedTape } from "../../../problems/regression/kernel/loaded-tape.ts";
import { generationsOf } from "../../arbitraries.ts";
import { outcomeOf } from "../../runs.ts";
import { fitnessOf } from "./plain.ts";

function problemOf(rows, functions = ["+", "-", "*", "/", "sin", "tanh"]) {
  const random = new Random({ seed: rows, purpose: "table" });
  const [a, b, y] = ["a", "b", "y"].map((name) => ({ name, values: new Float64Array(rows).map(() => random.float()) }));
  return regression({ inputs: [a, b], target: y, functions, constants: true });
}

it("gives the same bits on any number of threads, whichever tiles the helpers take", () => {
  const loadTile = vi.spyOn(LoadedTape.prototype, "loadTile");
  onTestFinished(() => loadTile.mockRestore());
  function helpersTookPart(rows, threads) {
    const problem = problemOf(rows);
    const { forest, roots } = generationsOf(problemOf(1), { seed: rows, size: 150, generations: 0, maxDepth: 6 }).next()
      .value;
    const distinct = [...new Set(roots)];
    loadTile.mockClear();
    const found = fitnessOf(problem.splitting.evaluatorOn(threads)(forest, 0), distinct);
    const tookPart = loadTile.mock.calls.length < loadTile.mock.contexts[0]?.tiles;
    expect(found).toEqual(fitnessOf(problem.evaluator(forest, 0), distinct));
    return tookPart;
  }
  fc.assert(
    fc.property(fc.integer({ min: 2048, max: 6000 }), fc.integer({ min: 2, max: 3 }), (rows, threads) => {
      helpersTookPart(rows, threads);
    }),
    { numRuns: 12 },
  );
  // No tape waits for a helper, so on a busy machine the first tile that one takes may come late.
  let tries = 0;
  while (!helpersTookPart(5001, 3)) expect(tries++).toBeLessThan(1000);
});

it("gives a grid on a table the same outcome on one thread, on two, and by default", async () => {
  const experiment = {
    problem: problemOf(4000),
    preset: "folino",
    model: cellular(),
    population: 200,
    generations: 8,
    seed: 1,
  };
  const alone = await outcomeOf(evolve({ ...experiment, threads: 1 }));
  expect(await outcomeOf(evolve({ ...experiment, threads: 2 }))).toEqual(alone);
  expect(await outcomeOf(evolve(experiment))).toEqual(alone);
});

it("gives threads actors only where that pays better than rows", () => {
  const planFor = (options) => planOf({ problem: problemOf(2048), preset: "folino", ...options });
  const grid = cellular();
  const hostsOf = (options) => [2, 16].map((threads) => hostsAmong(planFor(options), threads));
  expect(hostsOf({ model: panmictic() })).toEqual([1, 1]);
  expect(hostsOf({ model: islands({ count: 4 }) })).toEqual([2, 4]);
  expect(hostsOf({ model: grid })).toEqual([1, 4]);
  expect(hostsOf({ model: grid, problem: problemOf(2047) })).toEqual([2, 16]);
  expect(splitsRows(planFor({ selection: lexicase() }))).toBe(false);
  const own = defineRegressionFunction({ name: "half", apply: (x) => x / 2 });
  expect(splitsRows(planFor({ problem: problemOf(2048, ["+", own]) }))).toBe(false);
});

it("sends all threads one copy of a table", () => {
  const plan = planOf({ problem: problemOf(2048), preset: "folino" });
  const targetIn = ({ experiment }) => experiment.problem.options.target.values;
  const [first, second] = [0, 1].map(() => targetIn(withSharedTable(plan, serialize(plan.experiment))));
  expect(first.buffer).toBeInstanceOf(SharedArrayBuffer);
  expect(second).toBe(first);
  expect([...first]).toEqual([...targetIn(serialize(plan.experiment))]);
});

it("reads a table that was changed between two runs as it is now", async () => {
  const [x, y] = ["x", "y"].map((name) => ({ name, values: new Float64Array(2048).map((_, row) => row) }));
  const problem = regression({ inputs: [x], target: y });
  const experiment = { problem, preset: "folino", model: panmictic(), population: 20, generations: 1, seed: 1 };
  for (const threads of [undefined, undefined, 2]) {
    y.values[0] += 1000;
    const alone = await outcomeOf(evolve({ ...experiment, threads: 1 }));
    expect(await outcomeOf(evolve({ ...experiment, threads }))).toEqual(alone);
  }
});

it("ends a thread that has been sent large tables, which it would not free", async () => {
  const terminate = vi.spyOn(Worker.prototype, "terminate");
  onTestFinished(() => terminate.mockRestore());
  const cells = new SharedArrayBuffer(2 ** 19);
  async function threadsEndedBy(columns) {
    const [target, ...inputs] = Array.from({ length: columns }, (_, at) => ({
      name: `x${at}`,
      values: new Float64Array(cells),
    }));
    const problem = regression({ inputs, target });
    terminate.mockClear();
    await evolve({ problem, preset: "folino", model: panmictic(), population: 4, generations: 0, seed: 1, threads: 2 })
      .result;
    return terminate.mock.calls.length;
  }
  expect(await threadsEndedBy(2)).toBe(0);
  expect(await threadsEndedBy(256)).toBeGreaterThan(0);
});
