import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ant, cellular, genotypes, islands, loadStudy, regression, runStudy } from "skerry";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder, skerry, startSkerry } from "../command.ts";
import { hasNatsServer, startNatsServer } from "../nats-server.ts";
import { dataOf, rowsOf, textOf } from "../studies/outputs.ts";

const SWEEP = `
import { cellular, checkLower, defineStudy, genotypes, islands, parity, tournament } from "skerry";
const anyone = ({ fitness }) => (random) => random.int(fitness.length);
export default defineStudy({
  settings: { problem: parity({ bits: 4 }), population: 18, generations: 4, measures: [genotypes()] },
  vary: { model: [islands({ count: 3 }), cellular()], selection: { anyone, keen: tournament({ size: 4 }) } },
  runs: 8,
  review: () => ({ claims: [{ statement: "One is less.", checks: [checkLower("all", [1, 2], [1, 3])] }] }),
});`;

function withSweep(text = SWEEP) {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "sweep.ts"), text);
  return { cwd };
}

let reference: string[] | undefined;
async function inOneGo() {
  if (!reference) {
    const out = scratchFolder();
    await runStudy(await loadStudy(join(withSweep().cwd, "sweep.ts")), { out, threads: 1 });
    reference = dataOf(out);
  }
  return reference;
}

test("a study of built-in parts gives the same files on threads, also when it was aborted on the way", async () => {
  const table = { inputs: [{ name: "x", values: [1, 2, 3] }], target: { name: "y", values: [2, 5, 10] } };
  const study = {
    settings: { preset: "burke", population: 18, generations: 4, measures: [genotypes()] },
    vary: { problem: [ant(), regression(table)], model: [islands({ count: 3 }), cellular()] },
    runs: 3,
  };
  const [here, onThreads, stop] = [scratchFolder(), scratchFolder(), new AbortController()];
  await runStudy(study, { out: here, threads: 1 });
  const onProgress = ({ done }) => done === 3 && stop.abort(new Error("enough"));
  await expect(runStudy(study, { out: onThreads, threads: 2, signal: stop.signal, onProgress })).rejects.toThrow(
    "enough",
  );
  expect((await runStudy(study, { out: onThreads, threads: 2 })).failures).toEqual([]);
  expect(dataOf(onThreads)).toEqual(dataOf(here));
});

test("a study with parts of its own, interrupted on threads and then killed, ends as if run in one go", {
  tags: "slow",
}, async () => {
  const place = withSweep();
  const saved = join(place.cwd, "out", "saved-runs");
  const count = () => (existsSync(saved) ? readdirSync(saved).filter((name) => /^\d+-\d+$/.test(name)).length : 0);

  async function stopWith(signal, threads) {
    const enough = count() + 2;
    const { child, done } = startSkerry(`study sweep.ts --out out --threads ${threads}`, place);
    await vi.waitUntil(() => count() >= enough, { timeout: 90_000, interval: 2 });
    child.kill(signal);
    return done;
  }
  expect(await stopWith("SIGINT", 2)).toMatchObject({
    code: 130,
    stderr: expect.stringContaining("the same command goes on"),
  });
  await stopWith("SIGKILL", 1);
  const kept = count();

  const { code, stdout, stderr } = await skerry("study sweep.ts --out out --runs 8 --threads 1", place);
  expect(stderr).toContain(`32 runs, of which out has ${kept}`);
  expect(code).toBe(0);
  expect(stdout).toMatch(/parity4, cellular, keen +8 .*On parity4, .*undecided +One is less.*Report: out.report.html/s);
  expect(textOf(join(place.cwd, "out"), "report.html")).toContain("skerry study sweep.ts --out DIR --runs 8");
  expect(dataOf(join(place.cwd, "out"))).toEqual(await inOneGo());

  writeFileSync(join(place.cwd, "sweep.ts"), SWEEP.replace("runs: 8", "runs: 9"));
  const refused = await skerry("study sweep.ts --out out --threads 1", place);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringMatching(/out holds a different study.*--runs/) });
});

test.skipIf(!hasNatsServer)(
  "NATS workers give the same files, by default in a folder of the study's name",
  { tags: "slow" },
  async () => {
    const server = await startNatsServer();
    onTestFinished(server.stop);
    const place = withSweep();
    startSkerry(`worker --nats ${server.url} --threads 1 sweep.ts`, place);
    expect(await skerry(`study sweep.ts --nats ${server.url}`, place)).toMatchObject({ code: 0 });
    expect(dataOf(join(place.cwd, "sweep"))).toEqual(await inOneGo());
  },
);

test("on threads, a run that throws or takes its thread down fails alone", async () => {
  const place = withSweep(`
    import { isMainThread } from "node:worker_threads";
    import { defineStudy, parity } from "skerry";
    const plain = parity({ bits: 3 });
    function evaluator(forest, seed) {
      if (seed === 2 && !isMainThread) process.exit(3);
      if (seed === 3) throw new Error("no luck");
      return plain.evaluator(forest, seed);
    }
    const small = { preset: "burke", population: 20, generations: 1, measures: [] };
    export default defineStudy({ settings: { ...small, problem: { ...plain, evaluator } } });`);
  const { code, stderr } = await skerry("study sweep.ts --out out --runs 4 --threads 2", place);
  expect([code, stderr]).toEqual([1, expect.stringContaining("2 runs failed")]);
  expect(rowsOf(join(place.cwd, "out"), "runs.csv").map(({ error }) => error)).toEqual([
    null,
    expect.stringContaining("exited with code 3"),
    expect.stringContaining("no luck"),
    null,
  ]);
});

test.each([
  ["study koza --out out", /unknown study "koza"; name burke, folino/],
  ["study missing.ts --out out", /there is no file missing.ts/],
  ["study sweep.ts --out out", /must say `export default defineStudy/],
  ["study burke --out out --runs 0", /runs must be a whole number/],
])("%s is refused", async (args, message) => {
  const place = withSweep("export default 5;");
  expect(await skerry(args, place)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  expect(readdirSync(place.cwd)).toEqual(["sweep.ts"]);
});
