import { setTimeout as sleep } from "node:timers/promises";
import { firstValueFrom, map } from "rxjs";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import {
  ant,
  cellular,
  DemeError,
  defineMeasure,
  evolve,
  genotypes,
  islands,
  mergeTallies,
  panmictic,
  paperMeasures,
  tally,
} from "../../index.ts";
import { sum } from "../plain-trees.ts";
import { collect, outcomeOf } from "../runs.ts";

const small = {
  problem: ant(),
  preset: "folino",
  population: 60,
  generations: 15,
  seed: 1,
  earlyStop: false,
  measures: [genotypes()],
};

describe.each([1, 2])("a run on %i thread(s)", (threads) => {
  const options = { ...small, threads };

  it("pauses, steps and resumes without changing its result", async () => {
    const run = evolve(options);
    const [outcome, seen, states] = [outcomeOf(run), collect(run.generations$), collect(run.actorStates$)];
    run.pause();
    expect((await run.step()).generation).toBe(0);
    expect((await Promise.all([run.step(), run.step()])).map(({ generation }) => generation)).toEqual([1, 2]);
    await vi.waitUntil(() => states.some(({ state }) => state === "paused" || state === "done"), 20_000);
    expect([seen.length, run.paused]).toEqual([3, true]);
    run.resume();
    expect(await outcome).toEqual(await outcomeOf(evolve({ ...small, threads: 1 })));
    expect(await run.step()).toBeUndefined();
  });

  it("when aborted is exactly the run of that many generations", async () => {
    const controller = new AbortController();
    const run = evolve({ ...options, generations: 1000, signal: controller.signal });
    run.generations$.subscribe(({ generation }) => generation === 7 && controller.abort());
    const aborted = await outcomeOf(run);
    const expected = await outcomeOf(evolve({ ...small, generations: 7, threads: 1 }));
    expect(aborted).toEqual({ ...expected, result: { ...expected.result, ending: "aborted" } });
  });

  it("counts paused time among its seconds, but not against a budget of them", async () => {
    const run = evolve({ ...options, generations: 2, seconds: 1000 });
    await run.step();
    const now = performance.now.bind(performance);
    const anHourLater = vi.spyOn(performance, "now").mockImplementation(() => now() + 3_600_000);
    onTestFinished(() => anHourLater.mockRestore());
    run.resume();
    const { ending, seconds } = await run.result;
    expect([ending, seconds > 3600, run.pausedSeconds > 3600]).toEqual(["finished", true, true]);
  });

  it("can be aborted while paused, and before it begins", async () => {
    const run = evolve(options);
    await run.step();
    run.abort();
    expect((await run.result).generation).toBe(0);
    await expect(evolve({ ...options, signal: AbortSignal.abort() }).result).rejects.toMatchObject({
      name: "AbortError",
    });
  });

  it("waits for a slow loop, and goes on alone when the loop is left", async () => {
    const run = evolve(options);
    const published = collect(run.generations$);
    const read = [];
    for await (const { generation } of run) {
      await sleep(5);
      read.push([generation, published.length - 1]);
      if (generation === 3) break;
    }
    expect(read).toEqual([0, 1, 2, 3].map((generation) => [generation, generation]));
    expect((await run.result).generation).toBe(15);
  });

  it("shows its cells in the generation that was just published", async () => {
    const run = evolve({ ...options, model: cellular({ blocks: 2 }) });
    const views = collect(run.generations$.pipe(map(() => run.inspect())));
    const population = (await run.result).population();
    const grids = (await Promise.all(views)).map(([view]) => view);
    expect(grids.map(({ generation }) => generation)).toEqual([...Array(16).keys()]);
    expect([...grids[15].fitness]).toEqual(population.map(({ fitness }) => fitness));
    expect(new Set(grids[15].genotypes).size).toBe(new Set(population.map(({ program }) => String(program))).size);
  });
});

describe("a run", () => {
  const options = { ...small, threads: 1 };

  it("opens with its settings, closes with its result, and says which seed it drew", async () => {
    const run = evolve({ ...options, seed: undefined });
    const [events, outcome] = [collect(run.events$), await outcomeOf(run)];
    expect(events[0]).toMatchObject({
      type: "start",
      format: 1,
      settings: { population: 60, selection: { kind: "tournament", size: 10 } },
    });
    expect(events.at(-1)).toBe(await run.result);
    expect(await outcomeOf(evolve({ ...options, seed: events[0].seed }))).toEqual(outcome);
  });

  it("lets timers run, and does not meet another run", async () => {
    const endless = evolve({ ...options, generations: 1e9, maxDepth: 6 });
    await firstValueFrom(endless.generations$);
    await sleep(1);
    const beside = await outcomeOf(evolve(options));
    endless.abort();
    await endless.result;
    expect(beside).toEqual(await outcomeOf(evolve(options)));
  });

  it("ends at the first generation that meets a stop rule", async () => {
    const thirdFull = {
      name: "third",
      measures: [genotypes()],
      update: (count = 0, { measures }) => count + Number(measures.genotypes > 0),
      met: (count) => count === 3,
    };
    expect(await evolve({ ...options, measures: [], stop: [thirdFull] }).result).toMatchObject({
      generation: 2,
      ending: "stopped",
      stoppedBy: "third",
    });
  });

  it.each([
    [panmictic(), "deme 0"],
    [islands(), "deme 0"],
    [cellular({ blocks: 3 }), "deme 0, block 0"],
  ])("fails with the problem's error and the actor's name: %#", async (model, name) => {
    const thrown = new Error("boom");
    const evaluator = (...setting) => {
      const evaluate = ant().evaluator(...setting);
      let batches = 0;
      return (batch) => {
        if (++batches === 3) throw thrown;
        evaluate(batch);
      };
    };
    const run = evolve({ ...options, model, problem: { ...ant(), evaluator } });
    const seen = collect(run.generations$);
    const loop = (async () => {
      for await (const _ of run);
    })();
    const error = await run.result.catch((reason) => reason);
    expect(error).toBeInstanceOf(DemeError);
    expect([error.message, error.cause, seen.length]).toEqual([`${name} failed in generation 2: boom`, thrown, 2]);
    await expect(loop).rejects.toBe(error);
    await expect(run[Symbol.asyncIterator]().return()).resolves.toEqual({ done: true, value: undefined });
  });

  it("treats NaN and the infinities as one class, worse than any other", async () => {
    const evaluator =
      (forest) =>
      ({ roots, fitness }) =>
        fitness.set(Array.from(roots, (root) => [Number.NaN, -Infinity, Infinity, 7][forest.size(root) % 4]));
    const { best, measures } = await evolve({
      ...options,
      generations: 0,
      problem: { ...ant(), evaluator },
      measures: paperMeasures(),
    }).result;
    expect([best.fitness, measures.phenotypes, measures.phenotypicSd]).toEqual([7, 2, 0]);
  });
});

describe("watching", () => {
  const options = { ...small, threads: 1 };

  it("by a subscriber that throws changes nothing", async () => {
    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const run = evolve(options);
    run.generations$.pipe(map((event) => event)).subscribe((event) => {
      event.measures.genotypes = -1;
    });
    expect(await outcomeOf(run)).toEqual(await outcomeOf(evolve(options)));
    expect(warn).toHaveBeenCalledOnce();
  });

  it("by a measure that scribbles or throws changes nothing", async () => {
    const vandal = defineMeasure({
      name: "vandal",
      meaning: "Does harm",
      summarize({ roots, fitness }) {
        roots.fill(0);
        fitness.fill(0);
        throw new Error("oops");
      },
      merge: () => 0,
      value: () => 0,
    });
    const run = evolve({ ...options, measures: [vandal] });
    const [events, outcome] = [collect(run.events$), await outcomeOf(run)];
    expect(outcome.population).toEqual((await outcomeOf(evolve(options))).population);
    expect(outcome.result.measures).toEqual({ vandal: null });
    expect(events.filter(({ type }) => type === "notice")).toEqual([
      { type: "notice", message: "the measure vandal failed in generation 0: oops" },
    ]);
  });

  it("in two rounds briefs each actor on its deme and on the whole", async () => {
    const aboveMean = defineMeasure({
      name: "aboveMean",
      meaning: "How many are worse than the mean",
      share: { summarize: ({ fitness }) => tally(fitness), merge: mergeTallies },
      summarize: ({ fitness }, { shared: { values, counts } }) =>
        fitness.filter((one) => one * sum(counts) > sum(Array.from(values, (value, index) => value * counts[index])))
          .length,
      merge: (a, b) => a + b,
      value: (count) => count,
    });
    const plain = (list) =>
      list.filter(({ fitness }) => fitness * list.length > sum(list.map((one) => one.fitness))).length;
    const run = evolve({ ...options, measures: [aboveMean] });
    const events = collect(run.events$);
    const { measures, population } = await run.result;
    expect(measures.aboveMean).toBe(plain(population()));
    const byDeme = events.filter(({ type }) => type === "deme").slice(-5);
    expect(byDeme.map((event) => event.measures.aboveMean)).toEqual(
      [0, 1, 2, 3, 4].map((deme) => plain(population().filter((one) => one.deme === deme))),
    );
  });
});
