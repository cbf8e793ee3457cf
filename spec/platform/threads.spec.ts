import { mkdirSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import os from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Subject } from "rxjs";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { planOf } from "../../actors/experiment/plan.ts";
import { serialize } from "../../actors/experiment/serialization.ts";
import { Run } from "../../actors/run.ts";
import { Supervisor } from "../../actors/supervisor/supervisor.ts";
import { inProcess } from "../../actors/transport/in-process.ts";
import * as skerry from "../../index.ts";
import { threadsWorthStarting } from "../../platform/threads/automatic.ts";
import { onThreads } from "../../platform/threads/threads.ts";
import { skerry as command, eventsOf, linesOf, scratchFolder } from "../command.ts";
import { collect, outcomeOf } from "../runs.ts";

const { availableParallelism } = os;
function setParallelism(count) {
  os.availableParallelism = count;
  syncBuiltinESMExports();
}
beforeAll(() => setParallelism(() => 4));
afterAll(() => setParallelism(availableParallelism));

const { ant, cellular, evolve, islands, paperMeasures } = skerry;
const rows = Array.from({ length: 50 }, (_, row) => row / 7);
const table = skerry.regression({
  inputs: [{ name: "a b", values: rows }],
  target: { name: "y", values: rows.map(Math.sin) },
  functions: ["+", "*", "/", "exp"],
  constants: true,
});
const adaptive = {
  topology: skerry.union({ of: [skerry.ring(), skerry.smallWorld()] }),
  migration: {
    every: 2,
    lag: 3,
    send: skerry.sendMostDistant(),
    replace: skerry.replaceMostSimilar(),
    when: skerry.whenFalling({ measure: skerry.genotypes() }),
  },
};
const EXPERIMENTS = {
  islands: { problem: ant(), model: islands(adaptive) },
  "a grid": {
    problem: table,
    model: cellular({ replacement: skerry.probabilistic() }),
    measures: [...paperMeasures(), ...skerry.gridMeasures()],
  },
  "islands of grids": {
    problem: skerry.koza1(),
    model: islands({ count: 4, each: { model: cellular() }, migration: { every: 3 } }),
  },
  "an early stop": { problem: skerry.quartic(), generations: 200 },
};
const experimentFor = (name) => ({
  preset: "folino",
  population: 200,
  generations: 20,
  seed: 1,
  measures: paperMeasures(),
  ...EXPERIMENTS[name],
});

describe("threads", () => {
  it.each(Object.keys(EXPERIMENTS))("give %s the same events, result and population", async (name) => {
    const [alone, ...spread] = await Promise.all(
      [1, 2, 3].map((threads) => outcomeOf(evolve({ ...experimentFor(name), threads }))),
    );
    expect(spread).toEqual([alone, alone]);
    if (name === "an early stop") expect(alone.result.ending).toBe("solved");
  });

  it.each(["islands", "a grid"])("can take over %s that began in process", async (name) => {
    const plan = planOf(experimentFor(name));
    const supervisor = new Supervisor({ plan, serialized: () => serialize(plan.experiment), placement: inProcess });
    const run = new Run(supervisor);
    const [outcome, events] = [outcomeOf(run), collect(run.events$)];
    for (let generation = 0; generation <= 5; generation++) await run.step();
    await supervisor.moveTo(onThreads(3));
    run.resume();
    expect(await outcome).toEqual(await outcomeOf(evolve({ ...experimentFor(name), threads: 1 })));
    expect(events.filter(({ type }) => type === "placement").map(({ actors }) => actors.at(-1).host)).toEqual([
      "in process",
      "thread 3",
    ]);
  });

  it("are started by default only when much slow work remains", () => {
    const advice = (milliseconds, generations, model = islands(), problem = ant()) => {
      const events = new Subject();
      let now = 0;
      const said = collect(
        threadsWorthStarting(planOf({ problem, preset: "folino", generations, model }), events, () => now),
      );
      for (let generation = 0; generation <= generations; generation++) {
        events.next({ generation });
        now += milliseconds;
      }
      return said;
    };
    expect([advice(50, 200), advice(5, 200), advice(1, 9000), advice(50, 200, skerry.panmictic())]).toEqual([
      [4],
      [],
      [],
      [],
    ]);
    // Its rows keep the cores busy already, so only a longer run moves.
    const [x, y] = ["x", "y"].map((name) => ({ name, values: new Float64Array(2048) }));
    const long = skerry.regression({ inputs: [x], target: y });
    expect([advice(50, 80), advice(50, 80, undefined, long), advice(50, 200, undefined, long)]).toEqual([[4], [], [4]]);
  });

  it("are not started for a run that only waits", async () => {
    const events = new Subject();
    const said = collect(threadsWorthStarting(planOf({ problem: ant(), preset: "folino", generations: 1000 }), events));
    events.next({ generation: 0 });
    await sleep(600);
    events.next({ generation: 1 });
    expect(said).toEqual([]);
  });

  it("are refused for closures, with the way to make a module", () => {
    expect(() =>
      evolve({ problem: ant(), preset: "folino", model: islands({ topology: () => [0] }), threads: 2 }),
    ).toThrow(/model\.topology is code of your own.*export default defineExperiment/);
  });
});

describe("a user's module", () => {
  function moduleWith(experiment) {
    const folder = scratchFolder();
    mkdirSync(join(folder, "parts"));
    writeFileSync(
      join(folder, "parts", "hop.ts"),
      "export const hop = ({ deme, count, epoch }: any): number[] => [(deme + 2 ** (epoch % 3)) % count];",
    );
    const imports = 'import { ant, defineExperiment, islands } from "skerry";\nimport { hop } from "./parts/hop.ts";';
    writeFileSync(join(folder, "experiment.ts"), `${imports}\nexport default defineExperiment({ ${experiment} });`);
    return join(folder, "experiment.ts");
  }

  it("runs on threads from any folder, with flags laid over it", async () => {
    const path = moduleWith(
      "problem: ant(), model: islands({ topology: hop, migration: { every: 2 } }), population: 120, generations: 50",
    );
    const [alone, spread] = await Promise.all(
      [1, 2].map((threads) =>
        command(`run ${path} --preset folino --islands 6 --generations 6 --seed 1 --json --threads ${threads}`),
      ),
    );
    expect(linesOf(spread.stdout, "generation")).toEqual(linesOf(alone.stdout, "generation"));
    const hops = eventsOf(spread.stdout, "migration").filter(({ from }) => from === 0);
    expect(hops.map(({ generation, to }) => [generation, to])).toEqual([
      [2, 1],
      [4, 2],
      [6, 4],
    ]);
  });

  it("fails the run from a thread with its error, its line and the deme's name", async () => {
    const path = moduleWith('problem: { ...ant(), evaluator: () => () => { throw new Error("boom"); } }');
    const { code, stderr } = await command(`run ${path} --preset folino --threads 2`);
    expect(code).toBe(1);
    expect(stderr).toMatch(/deme \d failed in generation 0: boom/);
    expect(stderr).toContain(`${path}:3:`);
  });

  it("keeps its run when a measure's summary cannot cross threads", { tags: "slow" }, async () => {
    const measure = '{ name: "odd", meaning: "", summarize: () => () => 1, merge: (a) => a, value: (a) => a() }';
    const { code, stderr } = await command(
      `run ${moduleWith(`problem: ant(), population: 50, generations: 1, measures: [${measure}]`)} --threads 2`,
    );
    expect([code, stderr]).toEqual([
      0,
      expect.stringContaining("the measure odd failed in generation 0: its summary must be plain data"),
    ]);
  });

  it("fails the run if it ends its thread", { tags: "slow" }, async () => {
    // The main thread scores a few programs too, to compare its problem with the threads'.
    const onThread = '!process.getBuiltinModule("node:worker_threads").isMainThread';
    const path = moduleWith(`problem: { ...ant(), evaluator: () => () => void (${onThread} && process.exit(9)) }`);
    const { code, stderr } = await command(`run ${path} --threads 2`);
    expect([code, stderr]).toEqual([1, expect.stringContaining("a worker thread exited with code 9")]);
  });

  it.each([
    ["problem: ant(", /experiment\.ts:3: /],
    ["problem: nothing()", /failed to load: nothing is not defined/],
    ["population: 5", /must say `export default defineExperiment/],
    ["problem: ant(), measures: [], stop: {}", /experiment\.ts: stop must be a list of stop rules/],
    ["problem: ant(), model: { kind: 'grid' }", /experiment\.ts: model.* must be panmictic\(\)/],
    ["problem: ant({ steps: 0 })", /steps must be a whole number/],
    ["problem: ant(), initialPrograms: ['jump']", /^skerry: initialPrograms cannot take program 1/],
  ])("is refused with its cause when it says %s", async (experiment, cause) => {
    const { code, stderr } = await command(`run ${moduleWith(experiment)}`);
    expect([code, stderr]).toEqual([2, expect.stringMatching(cause)]);
  });

  it("is not resumed once a file that it imports has changed", { tags: "slow" }, async () => {
    const path = moduleWith("problem: ant(), model: islands({ topology: hop }), population: 50, generations: 2");
    const folder = scratchFolder();
    await command(`run ${path} --preset folino --checkpoint ${folder}`);
    expect((await command(`resume ${folder} --dump ${path}`)).stderr).toContain("the run reads that file");
    expect((await command(`resume ${folder}`)).code).toBe(0);
    writeFileSync(join(path, "..", "parts", "hop.ts"), "export const hop = () => [];");
    expect(await command(`resume ${folder}`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("has changed since the run began"),
    });
  });
});
