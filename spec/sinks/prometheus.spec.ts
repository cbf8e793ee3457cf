import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { evolve, genotypes, openDashboard, parity, prometheusSink } from "skerry";
import { expect, onTestFinished, test, vi } from "vitest";
import { findProgram } from "../browser.ts";
import { scratchFolder } from "../command.ts";

const HINT = "install it with `apt install prometheus`";
const [promtool, prometheus] = ["promtool", "prometheus"].map((name) => findProgram([name], HINT));
const AWKWARD = 'a"}\\\n<b>';
const experiment = {
  problem: { ...parity({ bits: 7 }), name: AWKWARD },
  preset: "folino",
  population: 50,
  measures: [
    { ...genotypes(), name: AWKWARD },
    { ...genotypes(), name: "undefined", value: () => Number.NaN },
  ],
  threads: 1,
};

test.skipIf(!promtool)("promtool accepts the metrics, before a run and after it", async () => {
  const sink = prometheusSink();
  const before = await sink.metrics();
  const run = evolve({ ...experiment, generations: 10 });
  run.events$.subscribe(sink);
  const { best } = await run.result;
  const after = await sink.metrics();
  for (const input of [before, after]) {
    expect(spawnSync(promtool, ["check", "metrics"], { input, encoding: "utf8" })).toMatchObject({
      status: 0,
      stderr: "",
    });
  }
  const samples = after.split("\n").filter((line) => line && !line.startsWith("#"));
  expect(samples.filter((line) => !line.startsWith("skerry_") || line.includes('"undefined"'))).toEqual([]);
  expect(samples).toEqual(
    expect.arrayContaining([
      'skerry_generation{run="0"} 10',
      'skerry_running{run="0"} 0',
      'skerry_actors{run="0",state="breeding"} 0',
      'skerry_migrants_total{run="0"} 5',
      `skerry_best_fitness_so_far{run="0"} ${best.fitness}`,
    ]),
  );
});

test.skipIf(!prometheus)(
  "Prometheus scrapes a live run, and answers every query of the Grafana dashboard",
  { tags: "slow" },
  async () => {
    const dashboard = await openDashboard({ port: 0, pace: 10 });
    const run = evolve({ ...experiment, generations: 1e6 });
    dashboard.watch(run);
    onTestFinished(() => Promise.all([run.abort(), dashboard.close()]));

    const folder = scratchFolder();
    const job = {
      job_name: "skerry",
      scrape_interval: "200ms",
      static_configs: [{ targets: [new URL(dashboard.url).host] }],
    };
    writeFileSync(join(folder, "config.yml"), JSON.stringify({ scrape_configs: [job] }));
    const flags = ["--config.file=config.yml", "--storage.tsdb.path=data", "--web.listen-address=127.0.0.1:0"];
    const server = spawn(prometheus, flags, { cwd: folder, stdio: ["ignore", "ignore", "pipe"] });
    const closed = once(server, "close");
    onTestFinished(() => server.kill("SIGKILL") && closed);
    let log = "";
    server.stderr.on("data", (text) => {
      log += text;
    });
    const patiently = { timeout: 90_000, interval: 200 };
    const [, address] = await vi.waitUntil(() => /"Listening on".*?(127\.0\.0\.1:[1-9]\d*)/.exec(log), patiently);
    const ask = async (query) => {
      const response = await fetch(`http://${address}/api/v1/query?${new URLSearchParams({ query })}`);
      return response.ok ? (await response.json()).data.result : [];
    };

    await vi.waitUntil(async () => (await ask("changes(skerry_generation[1m]) > 1")).length > 0, patiently);
    expect((await ask("skerry_measure")).map(({ metric }) => metric.measure)).toEqual([AWKWARD]);
    expect((await ask("skerry_run_info"))[0].metric).toMatchObject({ problem: AWKWARD, model: "islands" });
    const { panels } = JSON.parse(readFileSync("examples/grafana-dashboard.json", "utf8"));
    for (const { expr } of panels.flatMap(({ targets }) => targets)) {
      expect(await ask(expr.replace("$__rate_interval", "1m").replace(/\$\w+/g, "(?s).*")), expr).not.toEqual([]);
    }
  },
);

test("a run that found its best before its log began has it at the end", async () => {
  const sink = prometheusSink();
  sink.next({ type: "start", run: 0, seed: 1, settings: { problem: { name: "p" }, model: { kind: "islands" } } });
  sink.next({ type: "result", run: 0, best: { fitness: 7 } });
  expect(await sink.metrics()).toContain('skerry_best_fitness_so_far{run="0"} 7');
});
