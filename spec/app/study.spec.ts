import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder, skerry, startSkerry } from "../command.ts";
import { hasNatsServer, startNatsServer } from "../nats-server.ts";
import { dataOf, rowsOf, textOf } from "../studies/outputs.ts";

const SWEEP = `
import { cellular, defineStudy, genotypes, islands, parity, tournament } from "skerry";
const anyone = ({ fitness }) => (random) => random.int(fitness.length);
export default defineStudy({
  settings: { problem: parity({ bits: 4 }), population: 30, generations: 6, measures: [genotypes()] },
  vary: { model: [islands({ count: 3 }), cellular()], selection: { anyone, keen: tournament({ size: 4 }) } },
  runs: 8,
});`;

function withSweep(text = SWEEP) {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "sweep.ts"), text);
  return { cwd };
}

let reference: string[] | undefined;
async function inOneGo() {
  if (!reference) {
    const place = withSweep();
    await skerry("study sweep.ts --out out --threads 1", place);
    reference = dataOf(join(place.cwd, "out"));
  }
  return reference;
}

test("a study with parts of its own, interrupted on threads and then killed, ends as if run in one go", async () => {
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

  const { code, stdout, stderr } = await skerry("study sweep.ts --out out --threads 1", place);
  expect(stderr).toContain(`32 runs, of which out has ${kept}`);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/parity4, cellular, keen +8 .*Report: out.report.html/s)]);
  expect(dataOf(join(place.cwd, "out"))).toEqual(await inOneGo());

  writeFileSync(join(place.cwd, "sweep.ts"), SWEEP.replace("runs: 8", "runs: 9"));
  const refused = await skerry("study sweep.ts --out out --threads 1", place);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringMatching(/out holds a different study.*--runs/) });
});

test.skipIf(!hasNatsServer)("NATS workers give the same files", async () => {
  const server = await startNatsServer();
  onTestFinished(server.stop);
  const place = withSweep();
  startSkerry(`worker --nats ${server.url} --threads 2 sweep.ts`, place);
  expect(await skerry(`study sweep.ts --out out --nats ${server.url}`, place)).toMatchObject({ code: 0 });
  expect(dataOf(join(place.cwd, "out"))).toEqual(await inOneGo());
});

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
    export default defineStudy({ settings: { problem: { ...plain, evaluator }, generations: 1, measures: [] } });`);
  const { code, stderr } = await skerry("study sweep.ts --out out --runs 4 --threads 2", place);
  expect([code, stderr]).toEqual([1, expect.stringContaining("2 runs failed")]);
  expect(rowsOf(join(place.cwd, "out"), "runs.csv").map(({ error }) => error)).toEqual([
    null,
    expect.stringContaining("exited with code 3"),
    expect.stringContaining("no luck"),
    null,
  ]);
});

test("burke reports Table 1, three figures and its claims", async () => {
  const out = scratchFolder();
  const { code, stdout } = await skerry([
    "study",
    "burke",
    "--out",
    out,
    "--runs",
    "2",
    "--seed",
    "9",
    "--threads",
    "1",
  ]);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/undecided +The number of genotypes/)]);
  expect(rowsOf(out, "runs.csv")).toHaveLength(18);
  const report = textOf(out, "report.html");
  expect(report).toMatch(/Table 1, ant.*>120\.109<.*Table 1, parity5.*Figure 1.*Figure 2.*Figure 3/s);
  expect(report).toContain("skerry study burke --out DIR --runs 2 --seed 9");
  expect(report).not.toContain("NaN");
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
