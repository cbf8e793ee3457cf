import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { planOf } from "../../actors/experiment/plan.ts";
import { TUNING } from "../../bench/solving/problems.ts";
import { subtreesOf } from "../../core/problem.ts";
import { Forest } from "../../core/program/forest.ts";
import { Semantics } from "../../core/search/semantics.ts";
import {
  ant,
  cellular,
  defineMutation,
  defineProblem,
  evolve,
  genotypes,
  islands,
  multiplexer,
  nodeTags,
  nsga2,
  panmictic,
  parity,
  regression,
  resume,
  rootAncestors,
  score,
  tournament,
} from "../../dist/index.js";
import { scratchFolder } from "../command.ts";
import { collect, outcomeOf } from "../runs.ts";

const small = { population: 60, seed: 1, threads: 1 };
const xs = Array.from({ length: 300 }, (_, row) => row / 100 - 1);
const table = regression({
  inputs: [{ name: "x", values: xs }],
  target: { name: "y", values: xs.map((x) => 1 / (1.7 + x * x) + 0.3 * x) },
  constants: true,
});
const arithmetic = { terminals: { x: ({ x }) => x }, functions: { "+": (a, b) => a + b, "*": (a, b) => a * b } };
const cubes = [1, 2, 3, 4, 5].map((x) => ({ x, y: x * x * x + 2 * x }));
const programsOf = (result) => result.population().map(({ program }) => program);

describe("the default search", () => {
  test.each(["majority5", "nguyen9", "initials", "sweeper"])("solves %s", async (name) => {
    const problem = TUNING.find((one) => one.name === name);
    const { solved, best } = await evolve({ problem, seed: 1, threads: 1 }).result;
    expect(solved).toBe(true);
    expect(score(problem, best.program, 1)).toBe(best.fitness);
    expect(best.program.size).toBeLessThan(50);
  });

  test.each([
    ["a sample of many cases", multiplexer({ addressBits: 3 }), 24],
    ["real constants", table, 4],
    ["restarts", ant({ steps: 60 }), 30],
  ])("is the same on threads, through a resume and with nodes followed: %s", async (_, problem, generations) => {
    const experiment = { ...small, population: 40, problem, generations, earlyStop: false };
    const expected = await outcomeOf(evolve(experiment));
    const checkpoint = join(scratchFolder(), "saved");
    const cut = evolve({ ...experiment, checkpoint, measures: [nodeTags(), rootAncestors()] });
    cut.generations$.subscribe(({ generation }) => generation === generations >> 1 && cut.abort());
    await cut.result;
    const rest = await outcomeOf(await resume(checkpoint, { threads: 2 }));
    expect(rest.population).toEqual(expected.population);
    expect(rest.result.best).toEqual(expected.result.best);
    expect(rest.result.measures.rootAncestors).toBeGreaterThan(0);
  });

  test("gives one result whether or not it has seen that `error` gives promises", async () => {
    const problem = defineProblem({ cases: cubes, ...arithmetic, error: () => Promise.reject(new Error("down")) });
    const follows = () => {
      const forest = new Forest(problem.primitives);
      return Semantics.of(forest).follow(subtreesOf(problem, forest, 1), Int32Array.of(0, 1, 2), 0);
    };
    const sizes = () => planOf({ problem }).demes.map(({ size }) => size);
    const before = [follows(), sizes()];
    await expect(evolve({ ...small, problem }).result).rejects.toThrow("down");
    expect([before[0], problem.awaited]).toEqual([false, true]);
    expect([follows(), sizes()]).toEqual(before);
  });

  test("keeps its population and its best through restarts, for as many generations as are asked for", async () => {
    const run = evolve({ ...small, problem: parity({ bits: 2 }), generations: 40, earlyStop: false });
    const generations = collect(run.generations$);
    const result = await run.result;
    const bests = generations.map(({ best }) => best);
    expect(bests).toEqual(bests.toSorted((a, b) => b - a));
    expect([bests.length, result.individuals, result.population().length]).toEqual([41, 41 * 60, 60]);
  });

  test("awaits fitness within the problem's concurrency, while it shrinks too, and scores little twice", async () => {
    const calls = { running: 0, most: 0, all: 0, programs: new Set() };
    async function evaluate(program) {
      calls.most = Math.max(calls.most, ++calls.running);
      calls.all++;
      calls.programs.add(String(program));
      await Promise.resolve();
      calls.running--;
      return Math.min(program.size, 9);
    }
    const problem = defineProblem({ ...arithmetic, evaluate, concurrency: 3, maximize: true });
    const run = evolve({ ...small, problem, generations: 10 });
    const events = collect(run.events$);
    const { best } = await run.result;
    expect([best.fitness, best.program.size, calls.most]).toEqual([9, 9, 3]);
    // Each new best is confirmed once more.
    expect(calls.all - calls.programs.size).toBeLessThanOrEqual(
      1 + events.filter(({ type }) => type === "best").length,
    );
  });

  test.each([
    ["an error that gives promises", { error: (output, { y }) => Promise.resolve(Math.abs(output - y)) }],
    ["a sample of the cases", { sample: { share: 0.5 } }],
    ["a lazy function", { lazy: { odd: ({ x }, yes, no) => (x % 2 ? yes() : no()) } }],
    ["held-out cases", { heldOut: [{ x: 6, y: 228 }] }],
  ])("solves with %s", async (_, more) => {
    const problem = defineProblem({
      cases: cubes,
      ...arithmetic,
      error: (output, { y }) => Math.abs(output - y),
      ...more,
    });
    const { best, solved } = await evolve({ ...small, problem }).result;
    expect([solved, best.heldOut ?? 0]).toEqual([true, 0]);
  });

  test("keeps whole constants to the values that they are drawn from", async () => {
    const error = (output, { x }) => Math.abs(output - 2.5 * x);
    const problem = defineProblem({ cases: cubes, ...arithmetic, constants: (random) => random.int(3), error });
    const text = programsOf(await evolve({ ...small, problem, generations: 6 }).result).join(" ");
    expect(new Set(text.match(/-?[\d.]+/g))).toEqual(new Set(["0", "1", "2"]));
  });
});

describe("a user's own settings", () => {
  const problem = parity({ bits: 5 });
  const demesOf = (settings) => planOf({ problem, ...settings }).demes;

  test("choose the model, and only islands without one of their own restart", () => {
    const restarting = (model) => demesOf({ model }).map(({ custom }) => custom !== undefined);
    expect(restarting(undefined)).toEqual([true, true, true, true]);
    expect(restarting(islands({ demes: [{ model: panmictic() }, {}] }))).toEqual([false, true]);
    expect([restarting(cellular()), restarting(panmictic())]).toEqual([[false], [false]]);
    expect(demesOf({ population: 3 })).toHaveLength(1);
  });

  test.each([1, 2, 3, 5])("leave an island whose programs can grow, with %i islands", (count) => {
    const kinds = planOf({ problem: ant(), model: islands({ count }) }).demes;
    expect(kinds.filter(({ breeding }) => breeding.selection.needs?.includes("cases"))).toHaveLength(1);
  });

  test("bound every program, and give the first ones", async () => {
    const settings = { ...small, problem, maxDepth: 4, maxSize: 11, initialPrograms: ["(and d0 d1)"], elite: 3 };
    expect(String(programsOf(await evolve({ ...settings, generations: 0 }).result)[0])).toBe("(and d0 d1)");
    const programs = programsOf(await evolve({ ...settings, generations: 25 }).result);
    expect(programs.filter(({ size, depth }) => size > 11 || depth > 4)).toEqual([]);
  });

  test("take the place of its selection and its mutation", async () => {
    const settings = { ...small, problem, generations: 3 };
    const outcomes = [undefined, tournament({ size: 2 }), tournament({ size: 9 }), nsga2()].map(async (selection) =>
      String(programsOf(await evolve({ ...settings, selection }).result)),
    );
    expect(new Set(await Promise.all(outcomes)).size).toBe(4);
    const idle = await evolve({
      ...settings,
      mutation: defineMutation((parent) => parent),
      mutationRate: 1,
      shrink: false,
    }).result;
    expect(idle.evaluations).toBe(60);
  });

  test("come by command too", async () => {
    const run = evolve({ ...small, problem, generations: 6, measures: [genotypes()], shrink: false });
    const events = collect(run.events$);
    await run.step();
    run.send({ type: "set", options: { crossoverRate: 0, mutationRate: 0 } });
    await run.step();
    run.send({ type: "restart", deme: 3 });
    run.resume();
    expect((await run.result).evaluations).toBe(60 + 15);
    expect(events.filter(({ type }) => type === "command")).toHaveLength(2);
  });
});

test("no call of a simulator is hidden from `evaluations`, but for a few checks", async () => {
  let calls = 0;
  const simulate = (run) => Math.abs(run(++calls > 0 && 3) - 81);
  const functions = { "+": (a, b) => a + b, "*": (a, b) => a * b };
  const problem = defineProblem({ terminals: { x: (x) => x }, functions, simulate, goal: 0 });
  const run = evolve({ ...small, problem, initialPrograms: ["(* (+ x (+ x x)) (+ (+ x x) x))"] });
  const generations = collect(run.generations$);
  const { evaluations } = await run.result;
  expect(evaluations).toBeGreaterThan(generations.at(-1).evaluations);
  expect(calls).toBeLessThanOrEqual(evaluations + 5);
});

describe("a budget", () => {
  const experiment = { ...small, problem: parity({ bits: 9 }) };

  test("of evaluations ends the run with the generation that spends it", async () => {
    const run = evolve({ ...experiment, evaluations: 300 });
    const generations = collect(run.generations$);
    expect((await run.result).ending).toBe("finished");
    expect(generations.slice(-2).map(({ evaluations }) => evaluations >= 300)).toEqual([false, true]);
  });

  test("of seconds stops it", async () => {
    expect(await evolve({ ...experiment, seconds: 0.02 }).result).toMatchObject({
      ending: "stopped",
      stoppedBy: "seconds",
    });
  });
});

test("an abort does not wait for the shrinking", async () => {
  let ended = false;
  const evaluate = async (program) => {
    if (!ended) return -program.size;
    run.abort();
    return new Promise(() => {});
  };
  const run = evolve({ ...small, problem: defineProblem({ ...arithmetic, evaluate, goal: -9 }) });
  run.generations$.subscribe(({ best }) => {
    ended = best <= -9;
  });
  expect((await run.result).solved).toBe(true);
});
