import { writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { cellular, evolve, fit, openDashboard, parity } from "skerry";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { knowsHost } from "../../../app/dashboard/guard.ts";
import { Received } from "../../../app/dashboard/page/state/received.ts";
import { offerSource, sourceAt } from "../../../app/dashboard/port-source.ts";
import { RunSource } from "../../../app/dashboard/run-source.ts";
import { eventsOf, scratchFolder, skerry } from "../../command.ts";
import { ask, serving, view } from "./viewer.ts";

async function watched(options = {}, experiment = {}) {
  const dashboard = await openDashboard({ port: 0, ...options });
  const run = evolve({
    problem: parity({ bits: 7 }),
    preset: "folino",
    population: 50,
    generations: 20,
    measures: [],
    threads: 1,
    ...experiment,
  });
  dashboard.watch(run);
  onTestFinished(() => dashboard.close());
  return { dashboard, run, url: dashboard.url };
}

describe("the server", () => {
  test("listens on loopback, answers only to its own names, and takes orders only from its own page", async () => {
    const { url, run } = await watched({ paused: true, names: ["lab.example"] });
    const status = async (path, headers, method = "GET") => (await ask(url + path, { method, headers })).statusCode;
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
    expect((await ask(url)).headers["content-security-policy"]).toContain("default-src 'none'");

    for (const host of ["other.example", "localhost.other.example", "127.0.0.1.other.example", "a@localhost"]) {
      for (const path of ["", "events", "updates", "metrics"]) expect(await status(path, { host })).toBe(403);
      expect(await status("control/resume", { host, origin: `http://${host}` }, "POST")).toBe(403);
    }
    for (const origin of ["http://other.example", "http://127.0.0.1:1", "null"]) {
      for (const path of ["resume", "command"]) expect(await status(`control/${path}`, { origin }, "POST")).toBe(403);
    }
    expect(await status("control/resume")).toBe(405);
    expect(await status("control/release", {}, "POST")).toBe(404);
    expect(await status("control/pace?rate=soon", {}, "POST")).toBe(400);
    expect(await status("%2e%2e%2fpackage.json")).toBe(404);
    expect(run.paused).toBe(true);

    for (const host of ["localhost:9000", "[::1]:1", "Lab.example"]) expect(await status("", { host })).toBe(200);
    expect(await status("control/resume", { origin: url.slice(0, -1) }, "POST")).toBe(200);
    expect((await run.result).ending).toBe("finished");
  });

  test("takes a command only if it is one of the page's, and says why not", async () => {
    const { url, run } = await watched({ paused: true });
    await run.step();
    const answer = async (body, query = "") => {
      const response = await fetch(`${url}control/command${query}`, { method: "POST", body });
      return `${response.status} ${await response.text()}`;
    };
    expect(await answer('{"type":"restart"}')).toBe("200 Done.\n");
    expect(await answer('{"type":"restart"}', "?run=7")).toBe("400 the run has ended\n");
    expect(await answer('{"type":"restart","deme":99}')).toMatch(/^400 .*deme/);
    expect(await answer('{"type":"set","options":{"mutationRate":2}}')).toMatch(/^400 .*mutationRate/);
    expect(await answer('{"type":"set","options":{"selection":{"$part":"tournament"}}}')).toMatch(/^400 .*selection/);
    expect(await answer('{"type":"rewire"}')).toMatch(/^400 .*restart, reset, set and inject/);
    expect(await answer("null")).toMatch(/^400 /);
    expect(await answer("restart")).toMatch(/^400 a command is JSON/);
    expect(await answer(" ".repeat(1e6 + 1))).toMatch(/^400 .*1 MB/);
  });

  test("opened to a network, it also answers to addresses and to the machine's name", () => {
    const hosts = ["192.0.2.1:80", "[2001:db8::1]", hostname(), "other.example"];
    expect(hosts.map((host) => knowsHost({ host }, "0.0.0.0", []))).toEqual([true, true, true, false]);
    expect(knowsHost({ host: hosts[0] }, "127.0.0.1", [])).toBe(false);
  });

  test("gives a late viewer the history, and one that reconnects just what it missed", async () => {
    const { url, run } = await watched({ paused: true });
    const early = await view(url);
    await early.until("generation");
    early.leave();
    run.resume();
    await run.result;
    const viewers = await Promise.all(
      [{}, { "last-event-id": early.lastId }, { "last-event-id": "other-9" }].map((headers) => view(url, headers)),
    );
    for (const viewer of viewers) await viewer.until("result");
    const [late, back, stale] = viewers;
    expect(late.ofType("generation")).toHaveLength(21);
    expect([...early.ofType("generation"), ...back.ofType("generation")]).toEqual(late.ofType("generation"));
    expect(stale.events).toEqual(late.events);
    expect(viewers.map(({ resets }) => resets)).toEqual([1, 0, 1]);
  });

  test("is not held up by a viewer that stops reading, and queues nothing for it", async () => {
    const { dashboard, url, run } = await watched(
      { paused: true },
      { population: undefined, model: cellular({ grid: [5, 5] }) },
    );
    const stalled = (await ask(`${url}events`)).pause();
    for (let round = 0; round < 10; round++) {
      for (let notice = 0; notice < 20; notice++) dashboard.next({ type: "notice", run: 0, message: "x".repeat(1e6) });
      await run.step();
      await (await ask(`${url}metrics`)).toArray();
    }
    run.resume();
    await run.result;
    let [bytes, tail] = [0, ""];
    stalled.resume().on("data", (chunk) => {
      bytes += chunk.length;
      tail = (tail + chunk).slice(-5000);
    });
    await vi.waitUntil(() => tail.includes('"type":"result"'), { timeout: 90_000 });
    expect(bytes).toBeLessThan(45e6);
  });

  test("lets a paused, slowed run go on when it closes", async () => {
    const { dashboard, run } = await watched({ paused: true, pace: 0.01 });
    await dashboard.close();
    expect((await run.result).generation).toBe(20);
  });

  test("stops a run that has no generation yet at its first, with a result", async () => {
    const { dashboard, url, run } = await watched({ paused: true });
    const release = run.hold();
    expect(dashboard.stopped).toBe(false);
    await ask(`${url}control/stop`, { method: "POST" });
    release();
    expect(await run.result).toMatchObject({ ending: "aborted", generation: 0 });
    expect(dashboard.stopped).toBe(true);
  });

  test("holds a fit without spending its seconds", async () => {
    const dashboard = await openDashboard({ port: 0, paused: true });
    onTestFinished(() => dashboard.close());
    const values = [1, 2, 3, 4, 5, 6, 7, 8];
    const data = { inputs: [{ name: "x", values }], target: { name: "y", values: [3, 1, 4, 1, 5, 9, 2, 6] } };
    const now = performance.now.bind(performance);
    let [searching, skippedMs] = [undefined, 0];
    vi.spyOn(performance, "now").mockImplementation(() => now() + skippedMs);
    function onStart(run) {
      searching = run;
      dashboard.watch(run);
      run.generations$.subscribe(({ generation }) => (skippedMs += generation === 2 ? 2e6 : 0));
    }
    const cheap = { seed: 1, functions: ["+", "*"], loss: "squared" };
    const fitting = fit(data, { ...cheap, seconds: 1000, threads: 1, onStart });
    await (await view(dashboard.url)).until("generation");
    skippedMs += 2e6;
    await ask(`${dashboard.url}control/resume`, { method: "POST" });
    await fitting;
    // The clock jumps past the limit in generation 2, and the fit may read it just before that.
    expect([2, 3]).toContain((await searching.result).generation);
  });

  test("answers HEAD /events at once", async () => {
    expect((await ask(`${(await watched()).url}events`, { method: "HEAD" })).statusCode).toBe(200);
  });

  test("refuses a host name that no request could match", async () => {
    const { code, stderr } = await skerry("run ant --preset folino --dashboard 0 --host-names lab.example:8080");
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining("--host-names must be a bare name") });
  });

  test("refuses a busy port before the run starts", async () => {
    const { port } = new URL((await watched()).url);
    expect(await skerry(`run ant --preset folino --dashboard ${port} --json`)).toEqual({
      code: 2,
      stdout: "",
      stderr: expect.stringMatching(`^skerry: .* port ${port}: the port is already in use[^\n]*\n$`),
    });
  });
});

describe("skerry watch", () => {
  let printing: Promise<{ stdout: string }> | undefined;
  async function saved() {
    printing ??= skerry("run parity5 --preset folino --population 50 --generations 9 --seed 1 --json");
    return (await printing).stdout;
  }
  function file(text) {
    const path = join(scratchFolder(), "run.jsonl");
    writeFileSync(path, text);
    return path;
  }

  test("shows several logs, as they were saved, cut off or piped in, with their portraits", async () => {
    const log = await saved();
    const windows = file(`\uFEFFloading\n42\n${log.replaceAll("\n", "\r\n\r\n")}{"type":"later"}\n`);
    const cut = file(log.slice(0, log.indexOf('{"type":"generation","run":0,"generation":4') + 30));
    const { url, child, done } = await serving(["watch", windows, cut, "-", "--port", "0"]);
    child.stdin.write(log);
    const viewer = await view(url);
    await viewer.until("result", 2);
    const ofRun = (run, type) => viewer.ofType(type).filter((event) => event.run === run);
    expect(ofRun(0, "generation")).toEqual(eventsOf(log, "generation"));
    expect([0, 1, 2].map((run) => ofRun(run, "generation").length)).toEqual([10, 4, 10]);
    expect(viewer.ofType("failure")).toEqual([{ type: "failure", run: 1, message: "the log ends before the run did" }]);
    expect(ofRun(0, "portrait")).toHaveLength(eventsOf(log, "best").length);
    child.kill("SIGINT");
    expect(await done).toMatchObject({ code: 130, stderr: expect.stringMatching(/run.jsonl is cut off in line \d+/) });
  });

  test.each([
    ["a table", () => "x,y\n1,2\n", "line 1: it is not a line of skerry run --json"],
    ["an empty file", () => "", "holds no run"],
    ["another format", (log) => log.replace('"format":1', '"format":2'), "line 1: it is in event format 2"],
    [
      "a damaged event",
      (log) => log.replace('"host"', '"hast"'),
      'line 2: its placement event has no valid "actors.0.host"',
    ],
  ])("refuses %s", async (_, spoil, cause) => {
    const { code, stderr } = await skerry(["watch", file(spoil(await saved())), "--port", "0"]);
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(/^skerry: [^\n]*\n$/) });
    expect(stderr).toContain(cause);
  });
});

test("a source at the other end of a port gives its run's log, and answers its controls", async () => {
  const { port1, port2 } = new MessageChannel();
  onTestFinished(() => port1.close());
  const [offered, source, received] = [new RunSource({ paused: true }), sourceAt(port1), new Received()];
  offerSource(offered, port2);
  const run = evolve({ problem: parity({ bits: 7 }), preset: "folino", population: 50, generations: 3, threads: 1 });
  offered.watch(run);
  source.listen((update) => received.add(update));
  await vi.waitUntil(() => received.status?.paused, { timeout: 90_000 });
  await expect(source.send({ type: "pace", rate: -1 })).rejects.toThrow("The rate must");
  await source.send({ type: "resume" });
  const result = await vi.waitUntil(() => received.history.runs.get(0)?.latest("result"), { timeout: 90_000 });
  expect(result.best.program).toBe(String((await run.result).best.program));
});
