import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import {
  cellular,
  defineProblem,
  evolve,
  islands,
  lexicase,
  loadExperiment,
  loadStudy,
  panmictic,
  resume,
  runStudy,
  score,
} from "../../dist/index.js";
import { scratchFolder, scratchModule, startSkerry } from "../command.ts";
import { hasNatsServer } from "../nats-server.ts";
import { eventually, onlooker, serverForTest, workerInProcess } from "../platform/nats/rig.ts";
import { collect, outcomeOf } from "../runs.ts";

const language = {
  terminals: { x: (x) => x, one: () => 1 },
  functions: { "+": (a, b) => a + b, "*": (a, b) => a * b },
};
const cases = [1, 2, 3];
const miss = (output, x) => Math.abs(output - x * x * x - 0.5);
const plain = defineProblem({ ...language, cases, error: miss });
const settings = { preset: "folino", population: 30, generations: 5, initialDepth: [2, 4], seed: 1, threads: 1 };
const outputOf = ({ name, children }, x) =>
  children.length > 0
    ? language.functions[name](...children.map((child) => outputOf(child, x)))
    : language.terminals[name](x);
const errorsOf = (program, given) => given.map((x) => miss(outputOf(program, x), x));
/** The most calls under way, from a "+" for each start and a "-" for each end. */
const peakOf = (signs) => Math.max(...[...signs].map((_, end) => 2 * signs.slice(0, end).split("+").length - 2 - end));
let turn = 0;
/** Later, and out of order. */
const late = async (value) => {
  for (let ticks = (turn++ * 7) % 5; ticks > 0; ticks--) await null;
  return value;
};

describe("awaited fitness", () => {
  it.each([
    ["simulate", { simulate: (run, x) => late(miss(run(x), x)) }],
    ["error", { error: (output, x) => late(miss(output, x)) }],
    ["evaluate", { evaluate: (program, given) => late(errorsOf(program, given)) }],
    [
      "evaluateBatch",
      { evaluateBatch: async (programs, given) => programs.map((one) => errorsOf(one, given)), batchSize: 4 },
    ],
  ])("from %s gives the run that it would at once, on every model", async (_, scoring) => {
    const problem = defineProblem({ ...language, cases, ...scoring });
    for (const model of [islands({ count: 3, migration: { every: 2 } }), cellular({ blocks: 2 })]) {
      const options = { ...settings, model, selection: lexicase() };
      expect(await outcomeOf(evolve({ ...options, problem }))).toEqual(
        await outcomeOf(evolve({ ...options, problem: plain })),
      );
    }
    expect(await score(problem, "x")).toBe(score(plain, "x"));
  });

  it("keeps `concurrency` calls under way across the demes, and no more", async () => {
    let [underWay, most] = [0, 0];
    async function simulate(run) {
      most = Math.max(most, ++underWay);
      await sleep(1);
      underWay--;
      return miss(run(2), 2);
    }
    await evolve({ ...settings, problem: defineProblem({ ...language, simulate, concurrency: 7 }) }).result;
    expect(most).toBe(7);
  });

  it.each([
    ["a run that stops early, and the next", () => true],
    ["a simulator that waits only for some programs", (output) => output > 12],
  ])("keeps to `concurrency` through %s", async (_, waits) => {
    let [underWay, most] = [0, 0];
    function simulate(run) {
      if (!waits(run(2))) return 1 / run(2);
      most = Math.max(most, ++underWay);
      return sleep(1).then(() => underWay-- && 1 / run(2));
    }
    const problem = defineProblem({ ...language, simulate, concurrency: 1 });
    for (const seed of [1, 2]) {
      const run = evolve({ ...settings, problem, seed, generations: 50, front: true });
      run.generations$.subscribe(({ generation }) => generation === 2 && run.send({ type: "stop" }));
      await run.result;
      expect([most, underWay]).toEqual([1, 0]);
    }
  });

  it("begins a generation's calls while it is bred, and only for programs that are in it", async () => {
    const log = [];
    const evaluate = async (program) => log.push(String(program)) && 1 + 1 / program.size;
    const selection = (population) => (random) => log.push("parent") && random.int(population.roots.length);
    const problem = defineProblem({ ...language, evaluate, concurrency: 1000 });
    const run = evolve({ ...settings, problem, model: panmictic(), population: 31, generations: 1, selection });
    const last = (await run.result).population().map(({ program }) => String(program));
    const early = log.slice(log.indexOf("parent"), log.lastIndexOf("parent")).filter((entry) => entry !== "parent");
    expect(early).not.toEqual([]);
    expect(last).toEqual(expect.arrayContaining(early));
  });

  it("refuses a selection that needs errors which were not kept, whether or not a call has waited yet", async () => {
    const simulate = (run, x) => (run(x) > 1e9 ? late(0) : miss(run(x), x));
    const run = evolve({ ...settings, problem: defineProblem({ ...language, cases, simulate }) });
    expect(run.send({ type: "set", options: { selection: lexicase() } }).refused).toContain("does not keep");
    await run.result;
  });

  it("blames a late batch on its late program alone", async () => {
    const stuck = "(+ x (* one one))";
    const evaluateBatch = async (programs) =>
      programs.map(String).includes(stuck) ? new Promise(() => {}) : programs.map(({ size }) => size);
    const problem = defineProblem({ ...language, evaluateBatch, timeout: 100 });
    const options = { problem, model: panmictic(), generations: 0, initialPrograms: [stuck] };
    const invalid = (await evolve({ ...settings, ...options }).result)
      .population()
      .filter(({ fitness }) => fitness > 99);
    expect(invalid.map(({ program }) => String(program))).toEqual([stuck]);
  });

  it("fails nothing by a throw in a generation that a command undoes", async () => {
    let [failing, thrown] = [false, false];
    async function simulate(program) {
      await sleep(1);
      if (!failing) return miss(program(2), 2);
      [failing, thrown] = [false, true];
      throw new Error("down");
    }
    const problem = defineProblem({ ...language, simulate, concurrency: 1 });
    const run = evolve({ ...settings, problem, model: panmictic(), crossoverRate: 0, mutationRate: 1 });
    for await (const { generation } of run) {
      if (generation > 0) continue;
      failing = true;
      await vi.waitUntil(() => thrown);
      run.send({ type: "reset" });
    }
    expect((await run.result).generation).toBe(5);
  });

  it.each([
    ["waits", (signal) => new Promise((resolve) => signal.addEventListener("abort", resolve))],
    [
      "loops",
      (signal) => {
        while (signal);
      },
    ],
  ])("times out a call that %s, and says how many", async (_, hang) => {
    const signals = [];
    const evaluate = (program, _cases, _random, { signal }) =>
      String(program) === "(+ x (* one one))" ? signals.push(signal) && hang(signal) : program.size;
    const problem = defineProblem({ ...language, evaluate, timeout: 400 });
    const run = evolve({
      ...settings,
      problem,
      model: panmictic(),
      generations: 0,
      initialPrograms: ["(+ x (* one one))"],
    });
    const events = collect(run.events$);
    const { timeouts, population } = await run.result;
    expect([timeouts, population()[0].fitness, signals[0].reason.name]).toEqual([1, Infinity, "TimeoutError"]);
    expect(events.find(({ type }) => type === "notice").message).toBe(
      "1 program timed out up to generation 0, and counted as invalid",
    );
  });

  it("is tried again after a throw, as often as allowed", async () => {
    const flaky = (retries) => {
      const failed = new Set();
      async function evaluate(program, given) {
        if (program.size === 3 && !failed.has(String(program)) && failed.add(String(program))) throw new Error("busy");
        return errorsOf(program, given);
      }
      return evolve({ ...settings, problem: defineProblem({ ...language, cases, evaluate, retries }) });
    };
    await expect(flaky(0).result).rejects.toThrow(/failed on \(.*busy/);
    expect(await outcomeOf(flaky(1))).toEqual(await outcomeOf(evolve({ ...settings, problem: plain })));
  });

  it("starts no call while the run is paused", async () => {
    let calls = 0;
    const simulate = async (program) => {
      if (++calls === 5) run.pause();
      return miss(program(2), 2);
    };
    const run = evolve({ ...settings, problem: defineProblem({ ...language, simulate, concurrency: 1 }) });
    await vi.waitUntil(() => run.paused);
    await sleep(20);
    expect(calls).toBe(5);
    run.resume();
    expect((await run.result).generation).toBe(5);
  });

  it.each([
    ["best", {}],
    ["front", { objectives: { fitness: "minimize", size: "minimize" } }],
  ])("is aborted without waiting for the last check of its %s", async (_, objectives) => {
    const signals = [];
    const simulate = async (_run, _case, _random, { signal }) =>
      run.ending ? new Promise(() => signals.push(signal)) : 1;
    const run = evolve({ ...settings, problem: defineProblem({ ...language, ...objectives, simulate }) });
    await vi.waitUntil(() => signals.length > 0, 20_000);
    run.abort();
    expect([(await run.result).generation, signals[0].aborted]).toEqual([5, true]);
  });

  it("is aborted without waiting for those under way", async () => {
    const waiting = [];
    let slow = false;
    const simulate = async (run, _, __, { signal }) =>
      slow
        ? new Promise((resolve) => waiting.push({ signal, answer: () => resolve(miss(run(2), 2)) }))
        : miss(run(2), 2);
    const run = evolve({
      ...settings,
      population: 100,
      problem: defineProblem({ ...language, simulate, concurrency: 2 }),
    });
    await run.step();
    await sleep(20);
    slow = true;
    void run.step();
    await vi.waitUntil(() => waiting.length === 2);
    run.abort();
    expect([(await run.result).generation, waiting.map(({ signal }) => signal.aborted)]).toEqual([0, [true, true]]);
  });
});

it("scores no program twice, through lexicase, compaction, migration and a resume", async () => {
  const path = scratchModule(`
    import { defineExperiment, defineProblem, islands, lexicase } from "skerry";
    export default defineExperiment({
      problem: defineProblem({
        cases: [1, 2], terminals: { x: () => 0 }, functions: { f: (a, b) => 0, g: (a) => 0 },
        evaluate(program) { globalThis.scored.push(String(program)); return [1 + (program.size % 7), program.depth % 3]; },
      }),
      preset: "folino", model: islands({ count: 2, migration: { every: 2 } }), selection: lexicase(),
      population: 60, generations: 30, maxDepth: 7, seed: 1,
    });`);
  const scored = [];
  vi.stubGlobal("scored", scored);
  const checkpoint = join(scratchFolder(), "saved");
  const first = evolve({ ...(await loadExperiment(path)), threads: 1, checkpoint });
  first.generations$.subscribe(({ generation }) => generation === 15 && first.abort());
  await first.result;
  await (await resume(checkpoint, { threads: 1 })).result;
  vi.unstubAllGlobals();
  expect(new Set(scored).size).toBeGreaterThan(300);
  expect(scored.length - new Set(scored).size).toBeLessThan(20);
});

describe("a generation that is cut short", () => {
  const module = () =>
    scratchModule(`
    import { defineExperiment, defineProblem, panmictic } from "skerry";
    export default defineExperiment({
      problem: defineProblem({
        terminals: { x: () => 0 }, functions: { f: (a, b) => 0, g: (a) => 0 }, concurrency: 1,
        evaluate: async (program) => (await globalThis.called(String(program)), 1 / program.size),
      }),
      preset: "folino", model: panmictic(), population: 40, generations: 1, seed: 1,
    });`);

  it.for(["an abort", "a crash"])("keeps its fitness through %s, even in generation 0", async (end) => {
    const [scored, checkpoint, copy] = [[], join(scratchFolder(), "saved"), scratchFolder()];
    const now = performance.now.bind(performance);
    onTestFinished(() => vi.restoreAllMocks() && vi.unstubAllGlobals());
    vi.stubGlobal("called", (text) => {
      if (scored.push(text) === 39 && end === "a crash")
        vi.spyOn(performance, "now").mockImplementation(() => now() + 5000);
      if (scored.length === 40) return new Promise(() => {});
    });
    const first = evolve({ ...(await loadExperiment(module())), threads: 1, checkpoint });
    await vi.waitUntil(() => scored.length === 40, 20_000);
    if (end === "a crash") {
      await vi.waitUntil(() => existsSync(join(checkpoint, "progress.skerry")), 20_000);
      cpSync(checkpoint, copy, { recursive: true });
    }
    first.abort();
    await expect(first.result).rejects.toThrow("before its first generation");
    await (await resume(end === "a crash" ? copy : checkpoint, { threads: 1 })).result;
    expect(scored.length - new Set(scored).size).toBeLessThan(15);
  });
});

it("keeps a study's runs together within `concurrency`", async () => {
  const log = join(scratchFolder(), "calls");
  const path = scratchModule(`
    import { appendFileSync } from "node:fs";
    import { setTimeout as sleep } from "node:timers/promises";
    import { defineProblem, defineStudy } from "skerry";
    const note = (sign) => appendFileSync(${JSON.stringify(log)}, sign);
    const simulate = (run) => (note("+"), sleep(2).then(() => (note("-"), 1 / run())));
    const problem = defineProblem({ terminals: { x: () => 1 }, functions: { f: (a, b) => a + b }, concurrency: 2, simulate });
    export default defineStudy({ settings: { problem, preset: "burke", population: 20, generations: 1 }, runs: 2 });`);
  await runStudy(await loadStudy(path), { out: scratchFolder() });
  expect(peakOf(readFileSync(log, "utf8"))).toBe(2);
});

describe("a pool", () => {
  const module = (scoring) =>
    scratchModule(`
    import { threadId } from "node:worker_threads";
    import { defineExperiment, defineProblem, panmictic } from "skerry";
    export default defineExperiment({
      problem: defineProblem({
        terminals: { x: (x) => x }, functions: { "+": (a, b) => a + b, "*": (a, b) => a * b }, ${scoring}
      }),
      preset: "folino", model: panmictic(), population: 20, generations: 6, initialDepth: [2, 4], seed: 1,
    });`);
  const poolsOf = (events) => events.flatMap(({ type, pool }) => (type === "placement" && pool ? [pool] : []));

  it("gives one deme with a slow fitness all the threads, and the same result", async () => {
    const experiment = await loadExperiment(
      module(`simulate(run) {
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
        return Math.abs(run(3) - 40.5);
      }`),
    );
    const run = evolve({ ...experiment, threads: 2 });
    const [events, outcome] = [collect(run.events$), outcomeOf(run)];
    run.pause();
    await eventually(() => poolsOf(events).at(-1)?.length === 2);
    run.resume();
    expect(await outcome).toEqual(await outcomeOf(evolve({ ...experiment, threads: 1 })));
  });

  it("replaces a thread that sticks where it cannot be interrupted, and blames only that program", {
    tags: "slow",
  }, async () => {
    const experiment = await loadExperiment(
      module(`timeout: 300, concurrency: 2, async evaluate(program) {
        await null;
        if (threadId > 0 && String(program) === "(+ x (* x (+ x (+ x x))))") Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
        return program.size;
      }`),
    );
    const initialPrograms = ["(+ x (* x (+ x (+ x x))))"];
    const { population } = await evolve({ ...experiment, generations: 0, initialPrograms, threads: 2 }).result;
    expect(
      population()
        .filter(({ fitness }) => fitness === Infinity)
        .map(({ program }) => String(program)),
    ).toEqual(initialPrograms);
  });

  it.runIf(hasNatsServer)(
    "keeps to `concurrency` across a NATS worker's threads, while more calls wait there",
    async () => {
      const log = join(scratchFolder(), "calls");
      const path = module(`concurrency: 2, async evaluate(program) {
      const note = (sign) => process.getBuiltinModule("node:worker_threads").isMainThread ||
        process.getBuiltinModule("node:fs").appendFileSync(${JSON.stringify(log)}, sign);
      note("+");
      await new Promise((resolve) => setTimeout(resolve, 2));
      note("-");
      return 1 + 1 / program.size;
    }`);
      const { url } = await serverForTest();
      await workerInProcess(url, { modules: [path], threads: 2 });
      const tap = await onlooker(url);
      let traffic = "";
      tap.messages("skerry.deployment.*.stream.*").subscribe((message) => {
        traffic += (/evaluated?/.exec(message.string()) ?? [""])[0].replace("evaluated", "-").replace("evaluate", "+");
      });
      const run = evolve({ ...(await loadExperiment(path)), nats: url });
      const events = collect(run.events$);
      await run.step();
      await eventually(() => poolsOf(events).at(-1)?.length === 2);
      run.resume();
      await run.result;
      expect(peakOf(readFileSync(log, "utf8"))).toBe(2);
      expect(peakOf(traffic)).toBeGreaterThan(2);
    },
  );

  it.runIf(hasNatsServer)("of NATS workers loses only the calls under way with a worker", async () => {
    const path = module("simulate: async (run) => Math.abs(run(3) - 40.5)");
    const { url } = await serverForTest();
    const workers = await Promise.all([1, 2].map(() => workerInProcess(url, { modules: [path] })));
    const experiment = await loadExperiment(path);
    const run = evolve({ ...experiment, nats: url });
    const [events, outcome] = [collect(run.events$), outcomeOf(run)];
    await run.step();
    await eventually(() => poolsOf(events).at(-1)?.length === 2);
    run.resume();
    await workers[0].stop();
    expect(await outcome).toEqual(await outcomeOf(evolve({ ...experiment, threads: 1 })));
    expect(events.filter(({ message }) => message?.includes("going back"))).toEqual([]);
  });
});

it("answers Ctrl-C, and exits, while calls that ignore their signal are under way", async () => {
  const path = scratchModule(`
    import { defineExperiment, defineProblem } from "skerry";
    let calls = 0;
    export default defineExperiment({
      problem: defineProblem({
        terminals: { x: () => 1 }, functions: { "+": (a, b) => a + b },
        simulate: async (run) => (++calls < 40 ? 1 / run() : new Promise((resolve) => setTimeout(resolve, 1e9), console.error("hung"))),
      }),
      preset: "folino", population: 20, seed: 1,
    });`);
  const command = startSkerry(`run ${path}`);
  await command.printed(/hung/);
  command.child.kill("SIGINT");
  expect(await command.done).toMatchObject({ code: 130, stdout: expect.stringContaining("Best program") });
});
