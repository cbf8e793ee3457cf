import { MessageChannel } from "node:worker_threads";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { linkedTransport } from "../../../actors/transport/linked-transport.ts";
import { TaskQueue } from "../../../actors/transport/task-queue.ts";
import { memoryTransport, SUPERVISOR } from "../../../actors/transport/transport.ts";
import { newDeployment } from "../../../platform/nats/protocol.ts";
import { Server } from "../../../platform/nats/server.ts";
import { Channel } from "../../../platform/nats/stream/channel.ts";
import { channelLink } from "../../../platform/nats/stream/channel-link.ts";
import { createStream } from "../../../platform/nats/stream/deployment-stream.ts";
import { portLink } from "../../../platform/threads/port-link.ts";
import { checkTransport } from "../../kit/index.ts";
import { hasNatsServer, startNatsServer } from "../../nats-server.ts";

// Actors 0 and 1 share a host, and actor 2 has another.
const hosts = [0, 0, 1];
const HOSTS = [SUPERVISOR, 0, 1];
const SUBJECTS = [SUPERVISOR, 0, 1, 2];

// Each of these gives a way to make one run's transports, in the order of HOSTS.
async function inMemory() {
  return async () => Array(HOSTS.length).fill(memoryTransport(new TaskQueue()));
}

async function overPorts() {
  return async () => {
    const peers = HOSTS.map(() => []);
    for (const [a, b] of [
      [0, 1],
      [0, 2],
      [1, 2],
    ]) {
      const { port1, port2 } = new MessageChannel();
      onTestFinished(() => port1.close());
      peers[a].push({ port: port1, hosts: [HOSTS[b]] });
      peers[b].push({ port: port2, hosts: [HOSTS[a]] });
    }
    return HOSTS.map((here, index) => linkedTransport(new TaskQueue(), portLink(peers[index]), { here, hosts }));
  };
}

const overNats = (config) => async () => {
  const { url, stop } = await startNatsServer({ config });
  onTestFinished(stop);
  const servers = await Promise.all(HOSTS.map(() => Server.open(url)));
  onTestFinished(() => Promise.all(servers.map(({ connection }) => connection.close())));
  return async () => {
    const deployment = newDeployment(servers[0].id);
    const window = await createStream(servers[0], deployment, HOSTS.length);
    return HOSTS.map((here, index) => {
      const channel = new Channel(servers[index], deployment, here);
      const transport = linkedTransport(new TaskQueue(), channelLink(channel), { here, hosts });
      // Not awaited: what is sent to a host that is not listening yet must wait for it.
      void channel.open(window);
      return transport;
    });
  };
};

const arrival = (inbox) => vi.waitUntil(() => inbox.length > 0, { timeout: 60_000, interval: 2 });

describe.for([
  ["memory", inMemory, true],
  ["thread ports", overPorts, true],
  ["NATS", overNats(""), hasNatsServer],
  ["NATS with 1 kB messages", overNats("max_payload: 1024"), hasNatsServer],
])("the transport over %s", ([, setUp, available]) => {
  const it = test.runIf(available);

  async function runOn(connect) {
    const transports = await connect();
    const at = (subject) => transports[HOSTS.indexOf(hosts[subject] ?? SUPERVISOR)];
    const read = (subject) => {
      const inbox = [];
      at(subject)
        .messages(subject)
        .subscribe((message) => inbox.push(message));
      return inbox;
    };
    return { at, read };
  }

  it("keeps the laws of a transport, and nothing reaches another run", async () => {
    const connect = await setUp();
    const strays = SUBJECTS.map((await runOn(connect)).read);
    await checkTransport(() => runOn(connect), { runs: 3, patience: 60_000 });
    expect(strays.flat()).toEqual([]);
  });

  it("keeps every bit of a summary, and of a packet of megabytes", async () => {
    const { at, read } = await runOn(await setUp());
    const [toSupervisor, toActor] = [read(SUPERVISOR), read(2)];
    const summary = {
      numbers: [-0, Number.NaN, Number.NEGATIVE_INFINITY, Number.MIN_VALUE, 2 ** 53 - 1, 2n ** 70n],
      view: Int32Array.of(1, -2, 3, 4).subarray(1, 3),
      others: [new Map([[1, "é"]]), new Set(["a"]), null, undefined, Uint8Array.of(7)],
    };
    const message = {
      type: "summary",
      sender: 1,
      generation: 0,
      whole: [{ summary }],
      demes: { values: Float64Array.of(-0), errors: [] },
    };
    const programs = Int32Array.from({ length: 600_000 }, (_, index) => Math.imul(index, 0x9e3779b1));
    at(2).publish(SUPERVISOR, message);
    at(0).publish(2, {
      type: "packet",
      generation: 0,
      from: 0,
      to: 2,
      individuals: { programs, fitness: new Float64Array(1) },
    });
    await Promise.all([arrival(toSupervisor), arrival(toActor)]);
    expect(toSupervisor).toEqual([message]);
    expect(Buffer.from(toActor[0].individuals.programs.buffer).equals(Buffer.from(programs.buffer))).toBe(true);
  });
});
