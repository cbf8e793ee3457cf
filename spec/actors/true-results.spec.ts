import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import {
  ant,
  Cursor,
  defineMeasure,
  defineProblem,
  evolve,
  genotypicEntropy,
  islands,
  loadExperiment,
  paperMeasures,
  parity,
  stopOnCollapse,
  surveyMeasures,
} from "../../dist/index.js";
import { scratchFolder, scratchModule, skerry, startSkerry } from "../command.ts";
import { collect, outcomeOf } from "../runs.ts";

const curve = ({ prelude = "", target, settings = "" }) => `
  import { readFileSync, writeSync } from "node:fs";
  import { isMainThread } from "node:worker_threads";
  import { defineExperiment, defineProblem } from "skerry";
  ${prelude}
  export default defineExperiment({
    problem: defineProblem({
      cases: [1, 2, 3, 4],
      terminals: { x: (x) => x },
      functions: { "+": (a, b) => a + b, "*": (a, b) => a * b },
      error: (output, x) => Math.abs(output - ${target}),
    }),
    preset: "folino", population: 20, generations: 4, seed: 1, ${settings}
  });`;

describe("a problem that differs", () => {
  it("on a host is refused with the host's name", async () => {
    const experiment = await loadExperiment(scratchModule(curve({ target: "(isMainThread ? 0.5 : 0.25) * x" })));
    await expect(evolve({ ...experiment, threads: 2 }).result).rejects.toThrow(/the problem differs on thread \d/);
  });

  it("at a resume is refused, and taken again once it is as it was", async () => {
    const folder = scratchFolder();
    const data = join(folder, "data.json");
    const prelude = `const factor = JSON.parse(readFileSync(${JSON.stringify(data)}, "utf8"));`;
    const path = scratchModule(curve({ prelude, target: "factor * x" }), folder);
    writeFileSync(data, "0.5");
    const run = evolve({ ...(await loadExperiment(path)), checkpoint: join(folder, "saved") });
    await run.step();
    run.abort();
    await run.result;
    writeFileSync(data, "0.25");
    expect(await skerry(`resume ${folder}/saved`)).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining("the problem has changed since the checkpoint"),
    });
    writeFileSync(data, "0.5");
    expect(await skerry(`resume ${folder}/saved`)).toMatchObject({ code: 0 });
  });
});

describe("a best that a fresh scoring does not confirm", () => {
  const settings = { preset: "folino", population: 50, generations: 10, seed: 1, threads: 1, earlyStop: false };

  it("is never published", async () => {
    let calls = 0;
    const problem = defineProblem({
      terminals: { x: () => 1 },
      functions: { f: (a) => a },
      simulate: () => 1 / ++calls,
    });
    const run = evolve({ ...settings, problem });
    const events = collect(run.events$);
    await expect(run.result).rejects.toThrow(/but scored afresh it has .* Math.random/);
    expect(events.map(({ type }) => type)).toEqual(["start", "placement"]);
  });

  it.each(["finishes", "is aborted"])("is not the result of a run whose target moved, when it %s", async (ending) => {
    let offset = 0.5;
    const problem = defineProblem({
      cases: [1, 2],
      terminals: { x: (x) => x },
      functions: { "+": (a, b) => a + b },
      error: (output, x) => Math.abs(output - x) + offset,
    });
    const run = evolve({ ...settings, problem, initialPrograms: ["x"] });
    run.generations$.subscribe(({ generation }) => {
      if (generation === 3) offset = 7;
      if (generation === 5 && ending === "is aborted") run.abort();
    });
    await expect(run.result).rejects.toThrow("the run gave x the fitness 1, but scored afresh it has 14");
  });
});

describe("a run", () => {
  const options = { problem: ant(), preset: "folino", population: 100, generations: 40, seed: 1, threads: 1 };

  it("awaits an evaluator that is async", async () => {
    const evaluator = (...setting) => {
      const evaluate = ant().evaluator(...setting);
      return async (batch) => evaluate(await batch);
    };
    const late = await outcomeOf(evolve({ ...options, problem: { ...ant(), evaluator } }));
    expect(late).toEqual(await outcomeOf(evolve(options)));
  });

  it("stops by a rule's own measure, whatever else has that name", async () => {
    const stop = [stopOnCollapse({ measure: genotypicEntropy({ k: 1000 }), share: 0.9 })];
    const alone = await evolve({ ...options, stop }).result;
    const watched = await evolve({ ...options, stop, measures: [genotypicEntropy()] }).result;
    expect([alone.ending, watched.generation]).toEqual(["stopped", alone.generation]);
    expect(watched.measures.genotypicEntropy).not.toBe(alone.measures.genotypicEntropy);
  });

  it.each([
    ["compacts", ({ forest, roots }) => forest.compact([roots]), "read-only"],
    ["builds", ({ forest }) => forest.add(3), "read-only"],
    ["reads a node that is gone", ({ forest }) => forest.size(forest.count), "keep no node"],
  ])("is unchanged by a measure that %s", async (_, summarize, complaint) => {
    const measure = defineMeasure({ name: "rude", meaning: "", summarize, merge: (a) => a, value: () => 0 });
    const run = evolve({ ...options, measures: [measure] });
    const [events, { population }] = [collect(run.events$), await outcomeOf(run)];
    expect(population).toEqual((await outcomeOf(evolve(options))).population);
    expect(events.find(({ type }) => type === "notice").message).toContain(complaint);
  });

  it("gives a built-in measure the same value under a name of the user's", async () => {
    const builtIn = [...paperMeasures(), ...surveyMeasures()];
    const run = { ...options, model: islands({ count: 2 }), population: 20, generations: 1 };
    const renamed = builtIn.map((measure) => ({ ...measure, name: `my ${measure.name}` }));
    const { measures } = await evolve({ ...run, measures: renamed }).result;
    expect(Object.values(measures)).toEqual(
      Object.values((await evolve({ ...run, measures: builtIn }).result).measures),
    );
  });

  const keeping = (choose) => (forest) => {
    const point = new Cursor(forest);
    let kept = null;
    return (random, parent) => {
      kept ??= choose(forest, parent);
      return point.toRandomPoint(random, parent, 0.5).graft(kept);
    };
  };
  it.each([
    ["keeps a terminal", keeping((forest) => forest.add(4)), "keep no node"],
    ["keeps a parent", keeping((_, parent) => parent), "keep no node"],
    ["compacts", (forest) => (_, parent) => forest.compact([Int32Array.of(parent)]), "only the engine may compact"],
  ])("fails when an operator %s", async (_, mutation, complaint) => {
    const run = evolve({ ...options, problem: parity({ bits: 5 }), mutation, mutationRate: 0.5 });
    await expect(run.result).rejects.toThrow(complaint);
  });
});

it("gives the best so far on SIGTERM, though the user's code is stuck on a thread", async () => {
  const settings = `selection: (_, { generation }) => {
    if (generation === 1) {
      writeSync(2, "stuck");
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    }
    return (random) => random.int(20);
  },`;
  const path = scratchModule(curve({ target: "0.5 * x", settings }));
  const command = startSkerry(`run ${path} --preset folino --model panmictic --threads 2 --json`);
  await command.printed(/stuck/);
  command.child.kill("SIGTERM");
  const { code, stdout } = await command.done;
  expect([code, JSON.parse(stdout.trim().split("\n").at(-1))]).toMatchObject([
    143,
    { type: "result", generation: 0, ending: "aborted" },
  ]);
});
