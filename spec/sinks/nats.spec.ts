import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { evolve, natsSink, parity } from "skerry";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { LogMerger } from "../../app/dashboard/log-merger.ts";
import { followNats } from "../../app/dashboard/nats-logs.ts";
import { History } from "../../sinks/log/history.ts";
import { madeUpLog } from "../app/dashboard/pages.ts";
import { serving, view } from "../app/dashboard/viewer.ts";
import { eventsOf, scratchFolder, skerry, startSkerry } from "../command.ts";
import { hasNatsServer, startNatsServer } from "../nats-server.ts";

async function natsServer(options) {
  const server = await startNatsServer(options);
  onTestFinished(server.stop);
  return server;
}

async function client(servers) {
  const connection = await connect({ servers });
  onTestFinished(() => connection.close());
  return connection;
}

const watching = async (url) => view((await serving(`watch --nats ${url} --port 0`)).url);

describe.skipIf(!hasNatsServer)("over NATS", () => {
  test("skerry watch sees a run on workers with no further flag, and the server keeps nothing", async () => {
    const { url } = await natsServer();
    const [viewer] = await Promise.all([
      watching(url),
      startSkerry(`worker --nats ${url} --threads 1`).printed(/ready/),
    ]);
    const { stdout } = await skerry(
      `run ant --preset folino --model cellular --grid 8x8 --generations 8 --json --nats ${url}`,
    );
    await viewer.until("result");
    expect(viewer.ofType("generation")).toEqual(eventsOf(stdout, "generation"));
    expect(viewer.ofType("grids").at(-1).generation).toBe(8);
    expect(await (await jetstreamManager(await client(url))).streams.names().next()).toEqual([]);
  });

  test("skerry watch logs in over TLS, and tells its page when the server is lost and back", {
    tags: "slow",
  }, async () => {
    const [caFile, keyFile] = ["cert.pem", "key.pem"].map((name) => join(scratchFolder(), name));
    const request = "req -x509 -nodes -newkey rsa:2048 -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
    execFileSync("openssl", [...request.split(" "), "-out", caFile, "-keyout", keyFile], { stdio: "ignore" });
    const tls = `tls { cert_file: "${caFile}", key_file: "${keyFile}", timeout: 30 }`;
    const config = `${tls}\nauthorization { user: ann, password: s3cret, timeout: 30 }`;
    const server = await natsServer({ config, jetStream: false });
    const flags = `--nats ${server.url} --nats-ca ${caFile} --nats-user ann --port 0 --nats-password`;
    expect(await skerry(`watch ${flags} wrong`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("refused the login"),
    });

    const { url, printed, output } = await serving(`watch ${flags} s3cret`);
    const news = async () => (await fetch(`${url}updates`)).json();
    const sink = await natsSink({ servers: server.url, user: "ann", password: "s3cret", tls: { caFile } });
    for (const event of madeUpLog()) sink.next(event);
    await (await view(url)).until("result");
    sink.complete();
    await sink.done;
    await server.kill();
    await printed(/server is lost/);
    expect((await news()).status.trouble).toContain("The NATS server is lost");
    await server.restart();
    await printed(/server is back/);
    expect((await news()).status.trouble).toBeUndefined();
    expect(JSON.stringify([await news(), output])).not.toContain("s3cret");
  });

  test("a run that falls silent and is heard again stays one run", async () => {
    const { url } = await natsServer({ jetStream: false });
    const history = new History();
    // Pulses come less often than this, so the run is given up between any two.
    await followNats(await client(url), new LogMerger((event) => history.add(event)), () => {}, 50);
    const sink = await natsSink(url);
    const log = [...madeUpLog()];
    for (const event of log.slice(0, 5)) sink.next(event);
    await vi.waitUntil(() => history.runs.get(0)?.latest("failure"), { timeout: 90_000 });
    for (const event of log.slice(5)) sink.next(event);
    await vi.waitUntil(() => history.runs.get(0).latest("result"), { timeout: 90_000 });
    sink.complete();
    await sink.done;
    const run = history.runs.get(0);
    expect([history.runs.size, run.generations.size, run.latest("failure")]).toEqual([1, 6, undefined]);
  });

  test("a late viewer gets the history, and fills the gap of a server's restart", async () => {
    const server = await natsServer({ jetStream: false });
    const subjects = [];
    const listener = await client(server.url);
    listener.subscribe("skerry.events.*.generation", { callback: (_, message) => subjects.push(message.json()) });
    await listener.flush();
    const sink = await natsSink(server.url);
    const run = evolve({ problem: parity({ bits: 7 }), preset: "folino", population: 50, generations: 30, threads: 1 });
    const stepTo = async (last) => {
      while ((await run.step()).generation < last);
    };
    run.events$.subscribe(sink);
    await stepTo(9);
    await vi.waitUntil(() => subjects.length === 10, { timeout: 90_000 });

    const viewer = await watching(server.url);
    await viewer.until("generation", 10);
    expect(viewer.ofType("generation")).toEqual(subjects);
    await server.kill();
    await stepTo(19);
    await server.restart();
    await viewer.until("generation", 20);
    run.resume();
    await Promise.all([sink.done, viewer.until("result")]);
    expect(viewer.ofType("generation").map(({ generation }) => generation)).toEqual([...Array(31).keys()]);
  });
});
