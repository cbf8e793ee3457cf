import { join } from "node:path";
import { describe, expect, it } from "vitest";
import * as skerry from "../../dist/index.js";
import { skerry as command, scratchFolder } from "../command.ts";
import { checkEvaluation } from "../kit/index.ts";
import { collect, outcomeOf } from "../runs.ts";

const {
  ant,
  cellular,
  coverage,
  defineProblem,
  evolve,
  hypervolume,
  islands,
  lexicase,
  mapElites,
  panmictic,
  qdScore,
} = skerry;

const language = {
  terminals: { x: (x) => x, one: () => 1 },
  functions: { "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b },
};
const MEANINGS = { ...language.terminals, ...language.functions };
const at = ({ name, children }, x) =>
  MEANINGS[name](...(children.length > 0 ? children.map((child) => at(child, x)) : [x]));

/** The miss at 2, to be lowered, against the value at 1, to be raised. */
const numbersOf = (run) => ({ miss: Math.abs(run(2) - 3), gain: Math.min(run(1), 20) });
const objectives = { miss: "minimize", gain: "maximize" };
const plain = { ...language, objectives, simulate: numbersOf };
const small = { population: 40, generations: 6, maxDepth: 6, initialDepth: [2, 4], seed: 1, threads: 1 };
const run = (definition, settings) => evolve({ problem: defineProblem(definition), ...small, ...settings });
const listed = (members) => JSON.parse(JSON.stringify(members));

describe("objectives", () => {
  it.each([
    ["one deme", panmictic()],
    ["islands", islands({ count: 3, migration: { every: 2 } })],
    ["a grid", cellular({ blocks: 3 })],
  ])("give the last generation's true front and hypervolume on %s", async (_, model) => {
    const started = run(plain, { model, measures: [hypervolume({ reference: { gain: 0, miss: 60 } })] });
    const views = [];
    started.generations$.subscribe(({ generation }) => generation === 6 && views.push(started.inspect()));
    const { paretoFront, population, measures } = await started.result;

    const points = population().map(({ program }) => numbersOf((x) => at(program, x)));
    expect(listed(population().map((one) => one.objectives))).toEqual(listed(points));
    const beaten = (b) =>
      points.some((a) => a.miss <= b.miss && a.gain >= b.gain && (a.miss < b.miss || a.gain > b.gain));
    const front = new Set(
      points
        .filter((point) => !beaten(point))
        .sort((a, b) => a.miss - b.miss)
        .map((one) => JSON.stringify(one)),
    );
    expect(paretoFront.map((one) => JSON.stringify(one.objectives))).toEqual([...front]);
    const heights = Array.from({ length: 60 }, (_, miss) =>
      Math.max(0, ...points.filter((one) => one.miss <= miss).map(({ gain }) => gain)),
    );
    expect(measures.hypervolume).toBe(heights.reduce((sum, height) => sum + height));

    const shown = (await views[0]).flatMap(({ columns: { miss, gain }, onFront }) =>
      [...onFront.keys()]
        .filter((place) => onFront[place])
        .map((place) => JSON.stringify({ miss: miss[place], gain: gain[place] })),
    );
    expect(shown.toSorted()).toEqual([...front].toSorted());
  });

  it("are selected on by default, and no end of the front is lost to migrants", async () => {
    const started = run(plain, {
      model: islands({ count: 2, migration: { every: 1, rate: 0.3 } }),
      generations: 20,
      measures: [hypervolume({ reference: { miss: 1e9, gain: 0 } })],
    });
    const events = collect(started.generations$);
    const { paretoFront, best, ending } = await started.result;
    expect(events.at(-1).measures.hypervolume).toBeGreaterThan(events[0].measures.hypervolume);
    expect([best.fitness, paretoFront[0].fitness, ending]).toEqual([0, 0, "finished"]);
    expect(paretoFront.at(-1).objectives.gain).toBeGreaterThan(paretoFront[0].objectives.gain);
  });

  it("come from the one call that scores a program, however it is made", async () => {
    const expected = listed((await run(plain).result).paretoFront);
    const calls = new Map();
    const evaluate = async (program) => {
      calls.set(String(program), (calls.get(String(program)) ?? 0) + 1);
      return numbersOf((x) => at(program, x));
    };
    const ofCase = (output, x) =>
      x === 2 ? { error: Math.abs(output - 3), gain: 0 } : { error: 0, gain: Math.min(output, 20) };
    const cases = [1, 2];
    for (const scoring of [
      { evaluate },
      { evaluateBatch: (programs) => programs.map((program) => numbersOf((x) => at(program, x))) },
      { cases, error: ofCase },
      { cases, simulate: async (run, x) => ofCase(run(x), x) },
      { cases, error: (output) => Math.abs(output), combine: (_, outputs) => numbersOf((x) => outputs[x - 1]) },
      { cases, evaluate: (program) => cases.map((x) => ofCase(at(program, x), x)) },
      {
        cases,
        evaluate: (program) => ({ errors: [0, Math.abs(at(program, 2) - 3)], gain: Math.min(at(program, 1), 20) }),
      },
    ]) {
      expect(listed((await run({ ...language, objectives, ...scoring }).result).paretoFront)).toEqual(expected);
    }
    expect([...calls.values()].reduce((sum, count) => sum + count - 1, 0)).toBeLessThan(30);
    await checkEvaluation(defineProblem({ ...language, objectives, cases, error: ofCase }), { runs: 5 });
    await run({ ...language, objectives, cases, error: ofCase }, { selection: lexicase() }).result;
  });

  it("end a run early only at a goal, which is of the first", async () => {
    const definition = {
      ...language,
      cases: [1, 2],
      error: (output, x) => Math.abs(output - x - x),
      objectives: { error: "minimize", size: "minimize" },
    };
    const { ending, solved, paretoFront } = await run(definition).result;
    expect([ending, solved]).toEqual(["finished", false]);
    expect(paretoFront.map((one) => one.objectives.size)).toEqual(paretoFront.map(({ program }) => program.size));
    expect(await run({ ...definition, goal: 0 }).result).toMatchObject({ ending: "solved", best: { fitness: 0 } });
    const { best } = await run({ ...plain, objectives: { gain: "maximize", miss: "minimize" }, goal: 3 }).result;
    expect(best.fitness).toBeGreaterThanOrEqual(3);
  });

  it("are reported on all the cases where each generation has a sample", async () => {
    const cases = [1, 2, 3, 4, 5, 6];
    const error = (output, x) => Math.abs(output - x * x * x - 7);
    const definition = {
      ...language,
      cases,
      error,
      sample: { share: 0.3 },
      objectives: { error: "minimize", size: "minimize" },
    };
    const { paretoFront } = await run(definition).result;
    expect(paretoFront.length).toBeGreaterThan(0);
    for (const { program, objectives } of paretoFront)
      expect(objectives.error).toBe(cases.reduce((sum, x) => sum + error(at(program, x), x), 0));
  });

  it("make a program invalid if one is not finite", async () => {
    const simulate = (run) => ({ ...numbersOf(run), ...(run(1) > 1 && { gain: Number.NaN }) });
    const { paretoFront } = await run({ ...plain, simulate }).result;
    expect(Math.max(...paretoFront.map(({ objectives }) => objectives.gain))).toBe(1);
    expect((await run({ ...plain, simulate: () => Number.NaN }).result).paretoFront).toEqual([]);
  });

  it("are refused if scoring afresh gives others", async () => {
    let calls = 0;
    const simulate = (run) => ({ ...numbersOf(run), gain: calls++ });
    await expect(run({ ...plain, simulate }).result).rejects.toThrow(/the gain \d+, but scored afresh it has/);
  });

  it.each([
    [{ objectives: { miss: "minimize" } }, "objectives must list from 2 to 16"],
    [{ objectives: { miss: "min", gain: "maximize" } }, "objectives.miss must be one of minimize, maximize"],
    [{ objectives: { size: "minimize", miss: "minimize" } }, "objectives must begin with the fitness"],
    [{ objectives: { miss: "minimize", 2: "minimize" } }, 'objectives cannot have the name "2"'],
    [{ maximize: true }, "maximize cannot go with objectives"],
    [{ descriptors: { x: {} } }, "descriptors must list names"],
    [{ descriptors: ["x", "x"] }, 'descriptors lists "x" twice'],
    [{ simulate: () => 1 }, 'simulate gave no "gain": its answer must be such as { miss, gain }'],
    [{ simulate: () => [1, 2] }, "such as { miss, gain }"],
    [{ simulate: () => ({ miss: 1, gian: 2 }) }, 'gave "gian", which is in neither objectives nor descriptors'],
    [{ simulate: () => ({ miss: 1, gain: "2" }) }, 'must give "gain" as a number'],
    [{ cases: [1, 2], simulate: (_, x) => (x > 1 ? 0 : { error: 0, gain: 1 }) }, "case 2 has no"],
    [{ objectives: undefined }, "list them in objectives or descriptors"],
  ])("refuse %j", async (change, message) => {
    await expect(async () => run({ ...plain, ...change }).result).rejects.toThrow(message);
  });
});

describe("MAP-Elites", () => {
  const descriptors = {
    size: { range: [1, 40], bins: 8 },
    width: { range: [0, 3], bins: 4, of: (program) => program.children.length },
  };
  const model = mapElites({ descriptors });

  it.each([
    ["alone", model],
    ["on islands", islands({ count: 3, each: { model }, migration: { every: 2 } })],
  ])("keeps the best of each cell %s, on a built-in problem", async (_, model) => {
    const started = evolve({ ...small, problem: ant(), model, measures: [coverage(), qdScore({ baseline: 85 })] });
    const events = collect(started.generations$);
    const views = [];
    started.generations$.subscribe(({ generation }) => generation === 6 && views.push(started.inspect()));
    const { archive, population, measures, best } = await started.result;

    const cellOf = ({ size, children }) => [Math.min(7, Math.floor(((size - 1) * 8) / 39)), children.length];
    const bests = new Map();
    for (const { program, fitness } of population())
      bests.set(`${cellOf(program)}`, Math.min(fitness, bests.get(`${cellOf(program)}`) ?? fitness));
    expect(archive.map(({ cell, fitness }) => [`${cell}`, fitness])).toEqual([...bests].sort());
    for (const { program, fitness, cell } of archive)
      expect([fitness, cell]).toEqual([skerry.score(ant(), program), cellOf(program)]);
    expect(Math.min(...bests.values())).toBe(best.fitness);
    expect(measures).toEqual({
      coverage: bests.size / 32,
      qdScore: [...bests.values()].reduce((sum, fitness) => sum + Math.max(0, 85 - fitness), 0),
    });
    const scores = events.map((event) => event.measures.qdScore);
    expect(scores).toEqual(scores.toSorted((a, b) => a - b));
    expect(scores.at(-1)).toBeGreaterThan(scores[0]);
    expect(new Set((await views[0]).flatMap(({ cells }) => [...cells]))).toEqual(
      new Set(archive.map(({ cell: [a, b] }) => 4 * a + b)),
    );
  });

  it("counts a maximized fitness from 0, and waits for a first valid program", async () => {
    const simulate = async (run) => (run(2) < 5 ? Number.NaN : { fitness: Math.min(run(1), 9), rest: run(2) % 4 });
    const model = mapElites({ descriptors: { rest: { range: [0, 3], bins: 4 } } });
    const settings = { model, measures: [qdScore()], initialDepth: [2, 2], crossoverRate: 0, mutationRate: 1 };
    const started = run({ ...language, simulate, descriptors: ["rest"], maximize: true }, settings);
    const events = collect(started.generations$);
    const { archive, measures } = await started.result;
    expect(events[0].measures.qdScore).toBe(0);
    expect(archive.length).toBeGreaterThan(0);
    expect(measures.qdScore).toBe(archive.reduce((sum, { fitness }) => sum + Math.max(fitness, 0), 0));
  });

  const axis = { range: [0, 1], bins: 2 };
  it.each([
    [
      () => ({ model: mapElites({ descriptors: { size: { range: [3, 1], bins: 2 } } }) }),
      "descriptors.size.range must be",
    ],
    [
      () => ({ model: mapElites({ descriptors: { size: { ...axis, bins: 2000 }, depth: { ...axis, bins: 2000 } } }) }),
      "at most 2,000,000 cells",
    ],
    [
      () => ({ model: mapElites({ descriptors: { speed: axis } }) }),
      'has the descriptor "speed", but ant gives only size, depth',
    ],
    [
      () => ({ model: mapElites({ descriptors: { odd: { ...axis, of: () => "1" } } }) }),
      "descriptors.odd.of failed on",
    ],
    [
      () => ({ model: islands({ demes: [{ model }, { model: mapElites({ descriptors: { size: axis } }) }] }) }),
      "descriptors differ",
    ],
    [() => ({ model, selection: lexicase() }), "selection has no effect"],
    [() => ({ measures: [coverage()] }), "coverage, which needs mapElites()"],
    [() => ({ model, measures: [qdScore()] }), "needs a baseline"],
    [
      () => ({ measures: [hypervolume({ reference: { error: 1, size: 9 } })] }),
      "needs a reference with fitness and size",
    ],
  ])("refuses bad settings, %#", async (settings, message) => {
    await expect(async () => evolve({ ...small, problem: ant(), ...settings() }).result).rejects.toThrow(message);
  });
});

it.each([
  ["a front", () => skerry.loadExperiment("examples/pareto-front.ts")],
  ["an archive", () => skerry.loadExperiment("examples/map-elites.ts")],
  [
    "an archive with no module",
    () => ({ problem: ant(), model: mapElites({ descriptors: { depth: { range: [1, 8], bins: 8 } } }) }),
  ],
])("gives %s alike in process, on threads and through a resume", async (_, load) => {
  const experiment = { ...(await load()), population: 40, generations: 12, seed: 1 };
  const expected = await outcomeOf(evolve({ ...experiment, threads: 1 }));
  expect((expected.result.paretoFront ?? expected.result.archive).length).toBeGreaterThan(2);
  expect(await outcomeOf(evolve({ ...experiment, threads: 2 }))).toEqual(expected);

  const checkpoint = join(scratchFolder(), "saved");
  const first = evolve({ ...experiment, threads: 1, checkpoint });
  first.generations$.subscribe(({ generation }) => generation === 5 && first.abort());
  await first.result;
  const { result, population } = await outcomeOf(await skerry.resume(checkpoint));
  expect([result, population]).toEqual([expected.result, expected.population]);
});

it("prints the front in the command's summary", async () => {
  const { stdout } = await command("run examples/pareto-front.ts --seed 1 --generations 2 --threads 1");
  expect(stdout).toMatch(/The Pareto front has \d+ programs.*\n *miss +fuel +program\n/);
});
