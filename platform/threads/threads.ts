import { merge } from "rxjs";
import { linkedTransport } from "../../actors/transport/linked-transport.ts";
import { partitionsOf } from "../../actors/transport/partitions.ts";
import { type Placement, runAheadOf } from "../../actors/transport/placement.ts";
import { TaskQueue } from "../../actors/transport/task-queue.ts";
import { SUPERVISOR } from "../../actors/transport/transport.ts";
import { type PeerPort, portLink } from "./port-link.ts";
import { hostsAmong, withSharedTable } from "./split-rows.ts";
import { acquireThread } from "./thread-pool.ts";

export const MAX_THREADS = 256;

/** Actors on up to `count` worker threads, each with a port of its own to every other. */
export function onThreads(count: number): Placement {
  return async ({ plan, serialized: describe, signal }) => {
    const serialized = withSharedTable(plan, describe());
    const hostCount = hostsAmong(plan, count);
    const partitions = partitionsOf(plan, hostCount);
    const own: PeerPort[] = [];
    const peers = Array.from({ length: hostCount }, (): PeerPort[] => []);
    for (let host = 0; host < hostCount; host++) {
      for (let other = SUPERVISOR; other < host; other++) {
        const { port1, port2 } = new MessageChannel();
        peers[host].push({ port: port1, hosts: [other] });
        (other === SUPERVISOR ? own : peers[other]).push({ port: port2, hosts: [host] });
      }
    }

    const tasks = new TaskQueue();
    const outcomes = await Promise.allSettled(
      peers.map((peers, here) =>
        acquireThread({ serialized, hostCount, here, peers, threads: Math.floor((count + here) / hostCount) }, signal),
      ),
    );
    const threads = outcomes.flatMap((outcome) => (outcome.status === "fulfilled" ? [outcome.value] : []));
    const dismiss = async (): Promise<void> => {
      tasks.close();
      for (const { port } of own) port.close();
      await Promise.all(threads.map((thread) => thread.release()));
    };
    const refused = outcomes.find((outcome) => outcome.status === "rejected");
    if (refused) {
      await dismiss();
      throw refused.reason;
    }

    return {
      partitions,
      hosts: threads.map((_, host) => `thread ${host + 1}`),
      transport: linkedTransport(tasks, portLink(own), { here: SUPERVISOR, hosts: partitions.map(({ host }) => host) }),
      runAhead: runAheadOf(plan),
      // What kills a thread lies in the experiment, and would kill the next one too.
      fallible: false,
      losses: merge(...threads.map(({ death }) => death)),
      dismiss,
    };
  };
}
