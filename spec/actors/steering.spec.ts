import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { filter, firstValueFrom, map } from "rxjs";
import { describe, expect, it, vi } from "vitest";
import {
  ant,
  cellular,
  defineController,
  evolve,
  genotypes,
  islands,
  lexicase,
  loadExperiment,
  mapElites,
  mutateOnCollapse,
  panmictic,
  parity,
  phenotypes,
  pointMutation,
  restartOnStagnation,
  resume,
  rewireToMostDifferent,
  ring,
  rootAncestors,
  star,
  stopOnStagnation,
} from "../../dist/index.js";
import { linesOf, scratchFolder, scratchModule, skerry } from "../command.ts";
import { hasNatsServer } from "../nats-server.ts";
import { serverForTest, workerInProcess } from "../platform/nats/rig.ts";
import { collect, outcomeOf } from "../runs.ts";

const KOZA =
  "(if-food-ahead move (progn3 left (progn2 (if-food-ahead move right) (progn2 right (progn2 left right))) (progn2 (if-food-ahead move left) move)))";
const base = {
  problem: ant(),
  preset: "folino",
  population: 48,
  generations: 12,
  earlyStop: false,
  seed: 1,
  threads: 1,
  model: islands({ count: 4, topology: ring(), migration: { every: 3, lag: 2 } }),
};
const ofType = (events, wanted) => events.filter(({ type }) => type === wanted);
const scripted = (script) =>
  defineController({
    react: (_, { generation }, send) => script[generation]?.forEach((command) => void send(command)),
  });

/** A run that is sent some commands after its generation 2. */
async function sent(commands, options) {
  const run = evolve({ ...base, generations: 3, ...options, controllers: [scripted({ 2: commands })] });
  const events = collect(run.events$);
  return { ...(await run.result), events };
}

const SCRIPT = {
  1: [{ type: "set", deme: 0, options: { crossoverRate: 0.4, mutationRate: 0.6, mutation: pointMutation() } }],
  2: [
    { type: "restart", deme: 0 },
    { type: "inject", programs: [KOZA] },
  ],
  5: [{ type: "set", options: { maxSize: 30, selection: lexicase() } }],
  8: [{ type: "reset" }],
};
const MIGRATING = {
  ...SCRIPT,
  3: [
    { type: "rewire", topology: star() },
    { type: "migration", options: { every: 2, rate: 0.3 } },
  ],
};

describe("a command", () => {
  it("sets rates and limits for one deme", async () => {
    const options = { model: islands({ count: 2, migration: { rate: 0 } }), generations: 8, measures: [genotypes()] };
    const { population, events } = await sent(
      [
        { type: "set", deme: 1, options: { maxSize: 9 } },
        { type: "set", deme: 0, options: { crossoverRate: 0, mutationRate: 0 } },
      ],
      options,
    );
    expect(
      Math.max(...population().flatMap(({ deme, program }) => (deme === 1 ? [program.size] : []))),
    ).toBeLessThanOrEqual(9);
    const variety = ofType(events, "deme")
      .flatMap(({ deme, measures }) => (deme === 0 ? [measures.genotypes] : []))
      .slice(2);
    expect(variety).toEqual(variety.toSorted((a, b) => b - a));
  });

  it("restarts a deme with new founders, and leaves the others as they were", async () => {
    const options = { measures: [rootAncestors()] };
    const [restarted, left] = [await sent([{ type: "restart", deme: 2 }], options), await sent([], options)];
    const others = ({ population }) => JSON.stringify(population().filter(({ deme }) => deme !== 2));
    expect(others(restarted)).toBe(others(left));
    expect(ofType(restarted.events, "deme").at(-2).measures.rootAncestors).toBe(12);
    expect(ofType(restarted.events, "command")).toEqual([
      { type: "command", generation: 3, command: { type: "restart", deme: 2 }, source: "controller 1" },
    ]);
  });

  it.each([
    [panmictic(), 1],
    [cellular({ blocks: 3 }), 1],
    [base.model, 4],
  ])("injects programs: %#", async (model, copies) => {
    const { best, population } = await sent([{ type: "inject", programs: [KOZA] }], { model });
    expect([best.fitness, population().filter(({ program }) => String(program) === KOZA).length]).toEqual([10, copies]);
  });

  it("rewires and changes the migration, and migrants on their way still arrive", async () => {
    const run = evolve({ ...base, generations: 6, controllers: [scripted({ 3: MIGRATING[3] })] });
    const arrivals = collect(
      run.events$.pipe(
        filter(({ type }) => type === "migration"),
        map(({ generation, from, to, count }) => `${generation}: ${from}>${to} ×${count}`),
      ),
    );
    await run.result;
    expect(arrivals).toEqual([
      ...["3>0", "0>1", "1>2", "2>3"].map((route) => `5: ${route} ×1`),
      ...["1>0", "2>0", "3>0", "0>1", "0>2", "0>3"].map((route) => `6: ${route} ×4`),
    ]);
  });

  it.each([
    [{ type: "explode" }, "type must be one of set"],
    [null, "a command is an object"],
    [{ type: "restart", deme: 4 }, "there is no deme 4"],
    [{ type: "set", options: { mutationRate: 2 } }, "options.mutationRate must be a number from 0 to 1"],
    [{ type: "set", options: { mutationRate: 0.6, crossoverRate: 0.6 } }, "add up to more than 1"],
    [{ type: "set", options: { population: 5 } }, "options.population is not an option"],
    [{ type: "set", options: { elite: 12 } }, "leaves no room"],
    [{ type: "set", options: { selection: () => () => 0 } }, "code of your own that the run does not know"],
    [{ type: "inject", programs: ["(progn2 move)"] }, "programs cannot take program 1: malformed"],
    [{ type: "rewire", topology: { $part: "edgeList", options: { edges: [[0, 9]] } } }, "names deme 9"],
  ])("that is bad is refused with its cause, from a controller or by hand: %j", async (command, cause) => {
    const { events, population } = await sent([command]);
    expect([ofType(events, "command"), ofType(events, "notice")[0].message]).toEqual([
      [],
      expect.stringContaining(cause),
    ]);
    const run = evolve({ ...base, generations: 3 });
    expect(run.send(command).refused).toContain(cause);
    expect(JSON.stringify((await run.result).population())).toBe(JSON.stringify(population()));
  });
});

describe("a steered run", () => {
  const steered = {
    ...base,
    measures: [phenotypes()],
    controllers: [scripted(MIGRATING), mutateOnCollapse({ share: 0.8 })],
  };

  it("is the same on threads, and in any number of blocks", async () => {
    expect(await outcomeOf(evolve({ ...steered, threads: 2 }))).toEqual(await outcomeOf(evolve(steered)));
    const grid = (blocks) =>
      outcomeOf(evolve({ ...base, model: cellular({ blocks }), controllers: [scripted(SCRIPT)] }));
    expect(await grid(3)).toEqual(await grid(1));
  });

  it.runIf(hasNatsServer)("is the same over NATS, through the loss of a worker", async () => {
    const { url } = await serverForTest();
    const [lost] = await Promise.all([workerInProcess(url), workerInProcess(url)]);
    const byHand = (run) => {
      run.generations$.subscribe(({ generation }) => generation === 6 && run.send({ type: "restart", deme: 1 }));
      return run;
    };
    const run = byHand(evolve({ ...steered, threads: undefined, nats: url }));
    const outcome = outcomeOf(run);
    for (let generation = 0; generation <= 8; generation++) await run.step();
    await lost.stop();
    run.resume();
    expect(await outcome).toEqual(await outcomeOf(byHand(evolve(steered))));
  });

  it("is the same after a resume, with a controller's own operator and a command still to come", async () => {
    const experiment = await loadExperiment(
      scratchModule(`
        import { ant, defineController, defineExperiment, islands, star } from "skerry";
        const lastOne = ({ roots }) => () => roots.length - 1;
        const controller = defineController({
          start: { count: 0 }, parts: [lastOne],
          react(state, { generation }, send) {
            if (generation === 2) send({ type: "set", deme: 1, options: { selection: lastOne } });
            if (generation === 3) send({ type: "rewire", topology: star() });
            if (++state.count % 5 === 0) send({ type: "restart", deme: 2 });
            return state;
          },
        });
        export default defineExperiment({
          problem: ant(), preset: "folino", model: islands({ count: 3, migration: { every: 2, lag: 3 } }),
          population: 30, generations: 11, seed: 1, controllers: [controller],
        });`),
    );
    const start = (options, last) => {
      const run = evolve({ ...experiment, threads: 1, ...options });
      run.generations$
        .pipe(
          filter(({ generation }) => generation === 4),
          map(() => ({ type: "inject", programs: [KOZA] })),
        )
        .subscribe(run.send);
      run.generations$.subscribe(({ generation }) => generation === last && run.abort());
      return outcomeOf(run);
    };
    const expected = await start({});
    const checkpoint = join(scratchFolder(), "saved");
    const before = await start({ checkpoint }, 4);
    const after = await outcomeOf(await resume(checkpoint, { threads: 2 }));
    expect({ ...after, events: [...before.events, ...after.events] }).toEqual(expected);
  });

  it("is replayed from its log, with or without its controllers", async () => {
    const run = evolve({ ...steered, generations: 1000, threads: 2 });
    const [events, outcome] = [collect(run.events$), outcomeOf(run)];
    run.generations$.subscribe(({ generation }) => {
      if (generation === 4 || generation === 9) setTimeout(run.send, 0, { type: "restart", deme: 3 });
      if (generation === 20) setTimeout(run.send, 0, { type: "stop", reason: "enough" });
    });
    const expected = await outcome;
    expect(expected.result).toMatchObject({ ending: "stopped", stoppedBy: "enough" });
    const replay = JSON.parse(JSON.stringify(events));
    expect(await outcomeOf(evolve({ ...steered, generations: 1000, replay }))).toEqual(expected);
    expect((await outcomeOf(evolve({ ...base, generations: 1000, replay }))).population).toEqual(expected.population);
  });
});

describe("a controller", () => {
  it("sees each generation once, with its demes' measures, even where the actors run ahead", async () => {
    const seen = [];
    const watcher = defineController({
      measures: [phenotypes()],
      react(_, { generation, demes }, send) {
        seen.push(...demes.map(({ deme, measures }) => [generation, deme, measures.phenotypes]));
        if (generation === 2) send({ type: "restart" });
      },
    });
    const run = evolve({ ...base, controllers: [watcher], threads: 2 });
    const events = collect(run.events$);
    await run.result;
    expect(seen).toEqual(
      ofType(events, "deme").map(({ generation, deme, measures }) => [generation, deme, measures.phenotypes]),
    );
  });

  it("that throws fails the run by name", async () => {
    const controllers = [defineController({ name: "clumsy", react: (state) => state.missing })];
    await expect(evolve({ ...base, controllers }).result).rejects.toThrow("clumsy failed in generation 0");
  });

  it("may be a stop rule", async () => {
    const [asRule, asController] = await Promise.all(
      ["stop", "controllers"].map((list) =>
        outcomeOf(evolve({ ...base, generations: 99, [list]: [stopOnStagnation({ generations: 3 })] })),
      ),
    );
    expect([asController, asRule.result.stoppedBy]).toEqual([asRule, "stagnation"]);
  });

  it.each([
    [restartOnStagnation({ generations: 3 }), ["restart"]],
    [mutateOnCollapse({ share: 0.7, generations: 2 }), ["set", "reset"]],
    [rewireToMostDifferent(), ["rewire"]],
  ])("that is shipped acts in a run: %#", async (controller, types) => {
    const run = evolve({
      ...base,
      problem: parity({ bits: 5 }),
      population: 120,
      generations: 25,
      controllers: [controller],
    });
    const events = collect(run.events$);
    await run.result;
    expect([
      [...new Set(ofType(events, "command").map(({ command }) => command.type))],
      ofType(events, "notice"),
    ]).toEqual([types, []]);
  });
});

it("gives programs when it is inspected for them", async () => {
  const run = evolve({ ...base, model: cellular({ blocks: 2 }) });
  await run.step();
  const [{ programs }] = await run.inspect({ programs: true });
  run.abort();
  expect(programs.map(String)).toEqual((await run.result).population().map(({ program }) => String(program)));
});

it("can be inspected, and saves every command, while it stays paused after one", async () => {
  const [checkpoint, copy] = [join(scratchFolder(), "saved"), scratchFolder()];
  const experiment = { ...base, generations: 4, model: cellular({ blocks: 2 }) };
  const run = evolve({ ...experiment, checkpoint });
  await run.step();
  await run.step();
  const before = await run.inspect({ programs: true });
  run.send({ type: "restart" });
  await firstValueFrom(run.events$.pipe(filter(({ type }) => type === "placement")));
  expect(JSON.stringify(await run.inspect({ programs: true }))).toBe(JSON.stringify(before));

  run.send({ type: "inject", programs: [KOZA] });
  await vi.waitFor(() => expect(readFileSync(join(checkpoint, "progress.skerry")).includes(KOZA)).toBe(true), 20_000);
  for (const file of ["run.skerry", "progress.skerry"]) copyFileSync(join(checkpoint, file), join(copy, file));
  run.resume();
  const [own, resumed] = await Promise.all([run.result, (await resume(copy, { threads: 1 })).result]);
  expect(JSON.stringify(resumed.population())).toBe(JSON.stringify(own.population()));
});

it("refuses to set what an archive has no use for", async () => {
  const model = mapElites({ descriptors: { size: { range: [1, 50], bins: 5 } } });
  const run = evolve({ ...base, generations: 1, model });
  for (const options of [{ selection: lexicase() }, { elite: 2 }])
    expect(run.send({ type: "set", options }).refused).toContain("has no effect, as MAP-Elites");
  await run.result;
});

it("is steered and replayed from the command line", async () => {
  const args = "run parity4 --preset folino --population 40 --generations 12 --no-early-stop --json";
  const steered = await skerry(`${args} --seed 3 --controllers restart-on-stagnation:generations=2`);
  const log = join(scratchFolder(), "events.jsonl");
  writeFileSync(log, steered.stdout);
  const replayed = await skerry(`${args} --replay ${log}`);
  expect(linesOf(steered.stdout, "command")).not.toEqual([]);
  for (const type of ["command", "generation"])
    expect(linesOf(replayed.stdout, type)).toEqual(linesOf(steered.stdout, type));
});
