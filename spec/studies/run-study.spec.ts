import { mkdirSync, readdirSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as skerry from "skerry";
import { expect, test } from "vitest";
import { spearman } from "../../metrics/statistics/spearman.ts";
import { retrieve, store } from "../../platform/node/files/stored-file.ts";
import { IDENTITY_FORMAT } from "../../studies/saved/identity.ts";
import { scratchFolder } from "../command.ts";
import { dataOf, rowsOf, textOf } from "./outputs.ts";

const { cellular, evolve, genotypes, islands, panmictic, parity, phenotypicEntropy, runStudy } = skerry;
const problem = parity({ bits: 3 });
const settings = { preset: "folino", problem, population: 30, generations: 8, measures: [phenotypicEntropy()] };
const study = { settings, vary: { model: [panmictic(), islands({ count: 2 }), cellular()] }, runs: 5, target: 1 };
const inProcess = (given, out, options) => runStudy(given, { out, threads: 1, ...options });

/** The problem, with each fitness passed through `change`. */
const altered = (change, more) => ({
  ...problem,
  ...more,
  evaluator(forest, seed) {
    const evaluate = problem.evaluator(forest, seed);
    return (batch) => {
      evaluate(batch);
      batch.fitness.set(batch.fitness.map((fitness) => change(fitness, seed)));
    };
  },
});
const on = (own, more) => ({ settings: { ...settings, problem: own, model: panmictic() }, runs: 3, ...more });

test("every row is what evolve gives for its settings and seed, and every curve is their statistics", async () => {
  const out = scratchFolder();
  await inProcess({ ...study, seed: 7 }, out);
  const [runs, generations, curves] = ["runs.csv", "generations.csv", "curves.csv"].map((name) => rowsOf(out, name));
  expect(runs).toHaveLength(15);

  for (const model of study.vary.model) {
    const atThree = [];
    for (const row of runs.filter((run) => run.model === model.kind)) {
      const run = evolve({ ...settings, model, seed: 7 + row.run, threads: 1 });
      const [events, demes] = [[], []];
      run.events$.subscribe((event) => event.type === "deme" && demes.push(event.measures.phenotypicEntropy));
      for await (const event of run) events.push(event);
      const { best, seed, generation, measures } = await run.result;
      const reached = events.find((event) => event.best <= 1);
      expect(row).toMatchObject({
        ...measures,
        seed,
        generation,
        bestOfRun: best.fitness,
        population: 30,
        success: reached !== undefined,
        generationsToTarget: reached?.generation ?? null,
        evaluationsToTarget: reached?.evaluations ?? null,
        "deme.phenotypicEntropy": demes.length > 0 ? (demes.at(-1) + demes.at(-2)) / 2 : null,
      });
      const own = generations.filter((line) => line.model === model.kind && line.seed === seed);
      expect(own.map((line) => line.meanSize)).toEqual(events.map((event) => event.meanSize));
      atThree.push(events[3] ?? events.at(-1));
    }
    const sizes = atThree.map((event) => event.meanSize);
    const rho = spearman(
      sizes,
      atThree.map((event) => event.best),
    );
    expect(
      curves.find((row) => row.model === model.kind && row.generation === 3 && row.series === "meanSize"),
    ).toMatchObject({
      mean: expect.closeTo(sizes.reduce((a, b) => a + b) / 5, 10),
      max: Math.max(...sizes),
      spearman: Number.isNaN(rho) ? null : rho,
    });
  }
});

test("a study that was aborted, and had a file damaged, makes only the runs that it lacks", async () => {
  const [whole, out] = [scratchFolder(), scratchFolder()];
  await inProcess(study, whole);
  const stop = new AbortController();
  const onProgress = ({ done }) => done === 6 && stop.abort(new Error("enough"));
  await expect(inProcess(study, out, { signal: stop.signal, onProgress })).rejects.toThrow("enough");
  truncateSync(join(out, "saved-runs", "1-0"), 100);

  const seen = [];
  await inProcess(study, out, { onProgress: ({ done }) => seen.push(done) });
  expect(seen).toEqual([5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
  expect(dataOf(out)).toEqual(dataOf(whole));
});

test("a run that is aborted while its best is shrunk is not saved", async () => {
  const stop = new AbortController();
  let [scored, allowed] = [0, Number.POSITIVE_INFINITY];
  const own = altered((fitness) => {
    if (++scored > allowed) stop.abort(new Error("enough"));
    return fitness;
  });
  const plain = on(own, { runs: 1 });
  await evolve({ ...plain.settings, seed: 1, threads: 1 }).result;
  [scored, allowed] = [0, scored];
  const out = scratchFolder();
  const shrinking = { ...plain, settings: { ...plain.settings, shrink: true } };
  await expect(inProcess(shrinking, out, { signal: stop.signal })).rejects.toThrow("enough");
  expect(readdirSync(join(out, "saved-runs"))).not.toContain("0-0");
});

test("a budget of evaluations has a column beside those that were spent", async () => {
  const out = scratchFolder();
  await inProcess(on(problem, { vary: { evaluations: [50, 100] }, runs: 1 }), out);
  for (const name of ["runs.csv", "generations.csv"]) {
    const [header] = textOf(out, name).split("\n");
    expect(header.match(/[^,]*\bevaluations\b/g)).toEqual(["settings.evaluations", "evaluations"]);
  }
  const rows = rowsOf(out, "runs.csv");
  expect(rows.map((row) => row["settings.evaluations"])).toEqual([50, 100]);
  expect(rows[0].evaluations).toBeLessThan(rows[1].evaluations);
});

test("a folder that holds another study is refused and left as it is", async () => {
  const out = scratchFolder();
  const table = (last) =>
    skerry.regression({ inputs: [{ name: "x", values: [1, 2, 3] }], target: { name: "y", values: [2, 4, last] } });
  const first = on(table(6));
  await inProcess(first, out);
  const before = dataOf(out);
  await expect(inProcess({ ...first, seed: 2 }, out)).rejects.toThrow("has the seed 1, not 2");
  await expect(inProcess({ ...first, runs: 2 }, out)).rejects.toThrow("has 3 runs in each group, not 2");
  await expect(inProcess(on(table(7)), out)).rejects.toThrow("has other settings, data or code");
  await expect(inProcess({ ...first, vary: { elite: [2] } }, out)).rejects.toThrow("has other settings");
  expect(dataOf(out)).toEqual(before);
});

test("a closure that now behaves differently makes it another study", async () => {
  const out = scratchFolder();
  const scaled = (factor) => on(altered((fitness) => factor * fitness));
  await inProcess(scaled(2), out);
  await inProcess({ ...scaled(2), title: "Renamed", target: 2 }, out);
  await expect(inProcess(scaled(3), out)).rejects.toThrow("now gives another result for the seed 1");
});

test("files that are not the study's are never overwritten", async () => {
  const out = scratchFolder();
  writeFileSync(join(out, "runs.csv"), "mine");
  await expect(inProcess(study, out)).rejects.toThrow("runs.csv is not this study's");
  await expect(inProcess(study, join(out, "runs.csv"))).rejects.toThrow("cannot write to the folder");
  expect([readdirSync(out), textOf(out, "runs.csv")]).toEqual([["runs.csv"], "mine"]);

  const quick = on(problem, { runs: 1 });
  await runStudy(quick, { out, threads: 1, force: true });
  writeFileSync(join(out, "curves.csv"), "mine");
  await expect(inProcess(quick, out)).rejects.toThrow("curves.csv is not this study's");
  expect(textOf(out, "curves.csv")).toBe("mine");
});

test("a folder from another version goes on under its own default preset, if its runs come out the same", async () => {
  const out = scratchFolder();
  const claim = join(out, "saved-runs", "study");
  const unnamed = { settings: { problem, population: 40, generations: 3 }, vary: { elite: [0, 1] }, runs: 1 };
  await inProcess({ ...unnamed, settings: { ...unnamed.settings, preset: "burke" } }, out);
  const before = dataOf(out);
  const older = { defaultPreset: "burke", digest: { version: "0.0.1", value: "laid out otherwise" } };
  await store(claim, IDENTITY_FORMAT, { ...(await retrieve(claim, IDENTITY_FORMAT)), ...older }, true);

  const longer = { ...unnamed, settings: { ...unnamed.settings, generations: 4 } };
  await expect(inProcess(longer, out)).rejects.toThrow("now gives another result");
  await expect(inProcess({ ...unnamed, vary: { elite: [0] } }, out)).rejects.toThrow("has more groups");
  await inProcess(unnamed, out);
  expect(dataOf(out)).toEqual(before);
  await expect(inProcess(longer, out)).rejects.toThrow("has other settings");
});

test("saved runs that no study claims are never taken for this one's", async () => {
  const out = scratchFolder();
  mkdirSync(join(out, "saved-runs"));
  writeFileSync(join(out, "saved-runs", "1-2"), "");
  await expect(inProcess(study, out)).rejects.toThrow(/holds saved-runs.1-2, which is not this study's/);
});

test("a misspelt series and a review of the wrong shape are refused, and cost no run", async () => {
  const out = scratchFolder();
  const reviewed = (review) => inProcess(on(problem, { review, runs: 1 }), out);
  await expect(reviewed((findings) => findings.curve({}, "entropy"))).rejects.toThrow(
    /no series "entropy"; it has .*phenotypicEntropy/,
  );
  await expect(reviewed(() => [{ statement: "", checks: [] }])).rejects.toThrow("{ claims, tables, figures }");
  await expect(reviewed(() => ({ claim: [] }))).rejects.toThrow(/review.*claim/);
  await expect(reviewed(() => ({ claims: [{ statement: "" }] }))).rejects.toThrow(/checks must be a list/);
  expect(readdirSync(join(out, "saved-runs"))).toContain("0-0");
});

test("with neither a goal nor a target, success is undefined and not 0%", async () => {
  const out = scratchFolder();
  await inProcess(on(altered((fitness) => 8 - fitness, { maximize: true })), out);
  expect(rowsOf(out, "runs.csv").map(({ success }) => success)).toEqual([null, null, null]);
  expect(textOf(out, "report.html")).toContain("<td>none</td><td>no target</td>");
});

test("a run that throws is reported, loses no other, and is tried again", async () => {
  const out = scratchFolder();
  let broken = true;
  const flaky = {
    ...problem,
    evaluator(forest, seed) {
      if (broken && seed === 2) throw new Error("no luck");
      return problem.evaluator(forest, seed);
    },
  };
  const { failures } = await runStudy(on(flaky), { out });
  expect(failures).toEqual([{ group: 0, run: 1, seed: 2, message: expect.stringContaining("no luck") }]);
  expect(rowsOf(out, "runs.csv").map(({ best, error }) => [best !== null, error !== null])).toEqual([
    [true, false],
    [false, true],
    [true, false],
  ]);
  expect(textOf(out, "report.html")).toMatch(/1 run failed.*no luck/s);
  broken = false;
  expect((await runStudy(on(flaky), { out })).failures).toEqual([]);
});

test.each([
  ["constant", () => 5, "undefined"],
  ["always invalid", () => NaN, "invalid"],
  ["near the largest number", (fitness, seed) => (fitness + 1) * 10 ** (100 * seed + 7), "never reached"],
  ["never computed", () => JSON.parse(""), "undefined"],
])("fitness that is %s is reported in words, never as NaN", async (_, change, word) => {
  const out = scratchFolder();
  await inProcess(on(altered(change), { vary: { elite: [0, 1] } }), out);
  expect(textOf(out, "report.html")).toContain(`<td>${word}</td>`);
  for (const text of [...dataOf(out), textOf(out, "report.html")]) expect(text).not.toMatch(/NaN|Infinity/);
});

test("a problem that maximises gives the same outcomes as its mirror image", async () => {
  const outcomes = async (own, target) => {
    const out = scratchFolder();
    await inProcess(on(own, { vary: { generations: [0, 8] }, target }), out);
    const tests = rowsOf(out, "comparisons.csv").filter(({ firstIs }) => firstIs === "better");
    return [rowsOf(out, "runs.csv").map((row) => row.generationsToTarget), tests];
  };
  const plain = await outcomes(problem, 2);
  expect(plain[1][0].chance).toBeLessThan(0.5);
  expect(
    await outcomes(
      altered((fitness) => 8 - fitness, { maximize: true, goal: 8 }),
      6,
    ),
  ).toEqual(plain);
  expect((await outcomes(altered((fitness) => 8 - fitness, { maximize: true, goal: 6 })))[0]).toEqual(plain[0]);
});

test("more values than fit in memory at once come out the same", async () => {
  const { findings } = await inProcess(on(problem), scratchFolder());
  const xs = [...Array(1500).keys()];
  const readers = Array.from({ length: 1000 }, (_, reader) => (run, x) => run.seed + 10 * reader + 1e5 * x);
  const seen = [];
  for await (const { samples } of findings.crossSections({}, xs, readers)) seen.push([...samples[999]]);
  expect(seen).toEqual(xs.map((x) => [1, 2, 3].map((seed) => seed + 9990 + 1e5 * x)));
});

test("refuses, before it writes anything, closures on threads and a measure named like a column", async () => {
  const out = scratchFolder();
  await expect(runStudy(on(altered(Math.abs)), { out, threads: 2 })).rejects.toThrow("code never travels");
  const measures = [{ ...genotypes(), name: "best" }];
  await expect(inProcess({ settings: { problem, preset: "folino", measures } }, out)).rejects.toThrow(
    'a column "best" of its own',
  );
  expect(readdirSync(out)).toEqual([]);
});
