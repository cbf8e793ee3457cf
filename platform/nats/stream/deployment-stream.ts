import { setTimeout as sleep } from "node:timers/promises";
import type { AccountLimits } from "@nats-io/jetstream";
import { SUPERVISOR } from "../../../actors/transport/transport.ts";
import { deploymentSchema, subjects, type Window } from "../protocol.ts";
import type { Server } from "../server.ts";
import { answerIn, CODES, jetStreamError, TransientError } from "../transient-error.ts";
import { FRAME_BYTES } from "./frames.ts";

const PREFIX = "skerry-deployment-";
const SWEEP_TIMEOUT_MS = 2000;
const RETRY_MS = 1000;
/** A stream's size. It takes at most a share of the account's space, which leaves room for other runs. */
const SIZE = { eachHost: 2 ** 22, least: 2 ** 17, most: 2 ** 26, share: 1 / 4 };
/** Frames are larger than the least only where each host still gets this many. */
const FRAMES_EACH = 32;
/** More than what the server counts for a frame's subject and its own records. */
const STORED_OVERHEAD_BYTES = 256;

/** Those that are not positive are no limits. */
export type Limits = Partial<AccountLimits>;

export const streamOf = (deployment: string): string => PREFIX + deployment;

export async function limitsOf({ manager }: Server): Promise<Limits> {
  try {
    // An account with tiers has limits for each number of replicas.
    const { limits, tiers } = await manager.getAccountInfo();
    return tiers?.R1?.limits ?? limits;
  } catch (error) {
    throw jetStreamError(error);
  }
}

export const orNoLimit = (limit = 0): number => (limit > 0 ? limit : Number.POSITIVE_INFINITY);

/** Ever smaller streams in memory, and then in files. A server's own limits show only when it refuses one. */
function* choicesOf(hosts: number, limits: Limits): Generator<{ storage: "memory" | "file"; bytes: number }> {
  for (const [storage, account, stream] of [
    ["memory", limits.max_memory, limits.memory_max_stream_bytes],
    ["file", limits.max_storage, limits.storage_max_stream_bytes],
  ] as const) {
    const most = Math.min(hosts * SIZE.eachHost, SIZE.most, orNoLimit(account) * SIZE.share, orNoLimit(stream));
    for (let bytes = Math.floor(most); bytes > SIZE.least; bytes >>= 2) yield { storage, bytes };
    yield { storage, bytes: SIZE.least };
  }
}

/**
 * A work queue forgets a message once it is acknowledged, so the server holds only what is on its way, and a full one
 * makes its senders wait. One copy in memory will do, since the run's state is the supervisor's snapshot.
 * The supervisor must answer heartbeats first, or the stream may be swept.
 * @param hosts The supervisor is one of them.
 */
export async function createStream(
  server: Server,
  deployment: string,
  hosts = 2,
  limits: Limits = {},
): Promise<Window> {
  let refusal: unknown;
  for (const { storage, bytes } of choicesOf(hosts, limits)) {
    const frameBytes = Math.max(Math.min(Math.floor(bytes / hosts / FRAMES_EACH), FRAME_BYTES.most), FRAME_BYTES.least);
    // It must fill by count. Near max_bytes, nats-server 2.9 takes a new message and silently drops the oldest.
    const frames = Math.floor(bytes / (frameBytes + STORED_OVERHEAD_BYTES));
    try {
      await server.manager.streams.add({
        name: streamOf(deployment),
        subjects: [subjects.stream(deployment, "*")],
        retention: "workqueue",
        discard: "new",
        storage,
        max_bytes: bytes,
        max_msgs: frames,
      });
      return { frames: Math.ceil(frames / hosts), frameBytes };
    } catch (error) {
      refusal = error;
      if (!CODES.noSpace.includes(answerIn(error).code ?? 0)) break;
    }
  }
  throw jetStreamError(refusal);
}

/** Makes a call again until JetStream takes or refuses it, or the connection is closed. */
async function throughOutages<Outcome>(server: Server, call: () => Promise<Outcome>): Promise<Outcome | undefined> {
  while (!server.connection.isClosed()) {
    try {
      return await call();
    } catch (error) {
      if (answerIn(error).status === 404 || !(jetStreamError(error) instanceof TransientError)) break;
      await sleep(RETRY_MS, undefined, { ref: false });
    }
  }
  return undefined;
}

/** Its consumers go with it. Never rejects. */
export async function deleteStream(server: Server, deployment: string): Promise<void> {
  await throughOutages(server, () => server.manager.streams.delete(streamOf(deployment)));
}

/** The deployments of the whole account that have a stream. */
export async function deploymentsOn({ manager }: Server): Promise<string[]> {
  const deployments: string[] = [];
  for await (const name of manager.streams.names()) {
    if (name.startsWith(PREFIX)) deployments.push(name.slice(PREFIX.length));
  }
  return deployments.filter((deployment) => deploymentSchema.safeParse(deployment).success);
}

/** Deletes the streams whose supervisors are gone. One that is merely silent keeps its own. Never rejects. */
export async function sweepStreams(server: Server): Promise<void> {
  const deployments = await throughOutages(server, () => deploymentsOn(server));
  await Promise.all(
    (deployments ?? []).map(async (deployment) => {
      const answer = await server.request(subjects.heartbeat(deployment, SUPERVISOR), SWEEP_TIMEOUT_MS);
      if (answer === "absent") await deleteStream(server, deployment);
    }),
  );
}
