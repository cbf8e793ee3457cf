import { firstValueFrom, skip } from "rxjs";
import { type EvolveOptions, evolve } from "skerry";
import { SUPERVISOR } from "../actors/transport/transport.ts";
import { evolveOn } from "../platform/evolve.ts";
import { answerHeartbeats } from "../platform/nats/heartbeat.ts";
import { newDeployment, subjects } from "../platform/nats/protocol.ts";
import { Server } from "../platform/nats/server.ts";
import { Channel } from "../platform/nats/stream/channel.ts";
import { createStream, deleteStream } from "../platform/nats/stream/deployment-stream.ts";
import { connectCluster } from "../platform/nats/supervisor/cluster.ts";
import { quartic } from "../problems/regression/quartic.ts";
import { withWorkers } from "./nats-workers.ts";

export interface Flow {
  messages: number;
  bytes: number;
}

export interface Traffic {
  readonly generations: number;
  readonly seconds: number;
  readonly flows: Record<"to the supervisor" | "from the supervisor" | "between workers", Flow>;
}

/** Listens in on a run's messages on two workers. */
export async function measureTraffic(url: string, options: EvolveOptions): Promise<Traffic> {
  const tap = await Server.open(url);
  const flows: Traffic["flows"] = {
    "to the supervisor": { messages: 0, bytes: 0 },
    "from the supervisor": { messages: 0, bytes: 0 },
    "between workers": { messages: 0, bytes: 0 },
  };
  tap.messages(subjects.stream("*", "*")).subscribe(({ subject, data }) => {
    const sender = new DataView(data.buffer, data.byteOffset).getInt32(0, true);
    const outward = sender === SUPERVISOR ? "from the supervisor" : "between workers";
    const flow = flows[subject.endsWith("supervisor") ? "to the supervisor" : outward];
    flow.messages++;
    flow.bytes += data.length;
  });
  const { generation, seconds } = await withWorkers(
    url,
    2,
    () => evolve({ preset: "folino", ...options, nats: url }).result,
  );
  await tap.connection.close();
  return { generations: generation + 1, seconds, flows };
}

/** The seconds of processor time that the supervisor's process spends on a run, and from its first generation to its last. */
export function measureSupervisor(url: string, options: EvolveOptions): Promise<{ all: number; generations: number }> {
  return withWorkers(url, 2, async () => {
    const before = process.cpuUsage();
    const spent = (): number => {
      const { user, system } = process.cpuUsage(before);
      return (user + system) / 1e6;
    };
    const run = evolve({ preset: "folino", ...options, nats: url });
    const marks: number[] = [];
    run.generations$.subscribe(() => marks.push(spent()));
    await run.result;
    return { all: spent(), generations: marks[marks.length - 1] - marks[0] };
  });
}

/** Milliseconds for a run of one generation on a warm worker, which is all overhead: what a study pays for each run. */
export function measureShortRun(url: string): Promise<number> {
  return withWorkers(url, 1, async () => {
    const cluster = await connectCluster(url);
    const experiment = { problem: quartic(), preset: "folino" as const, population: 50, generations: 0 };
    const repeat = async (runs: number): Promise<number> => {
      const start = performance.now();
      for (let run = 0; run < runs; run++) await evolveOn(cluster.placement({ hosts: 1 }), experiment).result;
      return (performance.now() - start) / runs;
    };
    await repeat(10);
    return repeat(50).finally(() => cluster.close());
  });
}

/** Messages per second through one stream, with this one process as both ends. */
export async function measureStream(url: string, bytes: number, count: number): Promise<number> {
  const server = await Server.open(url);
  const deployment = newDeployment(server.id);
  answerHeartbeats(server, subjects.heartbeat(deployment, SUPERVISOR));
  const window = await createStream(server, deployment);
  const channel = new Channel(server, deployment, 0);
  const serialized = { version: "", experiment: new Uint8Array(bytes) };
  let sent = 0;
  const sendNext = (): unknown => sent++ < count && channel.send(0, { type: "serialized", serialized });
  const last = firstValueFrom(channel.received("serialized").pipe(skip(count - 1)));
  channel.received("serialized").subscribe(sendNext);
  await channel.open(window);
  const start = performance.now();
  for (let onTheirWay = 0; onTheirWay < 100; onTheirWay++) sendNext();
  await last;
  const seconds = (performance.now() - start) / 1000;
  channel.close();
  await deleteStream(server, deployment);
  await server.connection.close();
  return count / seconds;
}
