import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { evolve, natsSink, parity } from "skerry";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { serving, view } from "../app/dashboard/viewer.ts";
import { eventsOf, skerry, startSkerry } from "../command.ts";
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
