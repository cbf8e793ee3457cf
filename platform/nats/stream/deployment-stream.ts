import { SUPERVISOR } from "../../../actors/transport/transport.ts";
import { idSchema, subjects } from "../protocol.ts";
import type { Server } from "../server.ts";
import { jetStreamError } from "../transient-error.ts";

const PREFIX = "skerry-deployment-";
const SWEEP_TIMEOUT_MS = 2000;

export const streamOf = (deployment: string): string => PREFIX + deployment;

/**
 * A work queue forgets a message once it is acknowledged, so the server holds only what is on its way.
 * It is in memory because a deployment does not outlive its connection anyway: the run's state is the supervisor's snapshot.
 * The supervisor must answer heartbeats first, or the stream may be swept.
 */
export async function createStream({ manager }: Server, deployment: string): Promise<void> {
  try {
    const own = { name: streamOf(deployment), subjects: [subjects.stream(deployment, "*")] };
    await manager.streams.add({ ...own, retention: "workqueue", storage: "memory" });
  } catch (error) {
    throw jetStreamError(error);
  }
}

/** Its consumers go with it. If this fails, the stream is gone already or is left to a later sweep. */
export async function deleteStream({ manager }: Server, deployment: string): Promise<void> {
  await manager.streams.delete(streamOf(deployment)).catch(() => {});
}

/** Deletes the streams whose supervisors the server no longer knows. One that is merely silent keeps its own. */
export async function sweepStreams(server: Server): Promise<void> {
  const deployments: string[] = [];
  try {
    for await (const name of server.manager.streams.names()) {
      if (name.startsWith(PREFIX)) deployments.push(name.slice(PREFIX.length));
    }
  } catch {
    // The next process to connect tries again.
  }
  await Promise.all(
    deployments
      .filter((deployment) => idSchema.safeParse(deployment).success)
      .map(async (deployment) => {
        const answer = await server.request(subjects.heartbeat(deployment, SUPERVISOR), SWEEP_TIMEOUT_MS);
        if (answer === "absent") await deleteStream(server, deployment);
      }),
  );
}
