import type { MessagePort } from "node:worker_threads";
import { Subscription } from "rxjs";
import { startDemes } from "../../actors/deme/start-deme.ts";
import { planOf } from "../../actors/experiment/plan.ts";
import { type Catalogue, deserialize, type SerializedExperiment } from "../../actors/experiment/serialization.ts";
import { linkedTransport } from "../../actors/transport/linked-transport.ts";
import { partitionsOf } from "../../actors/transport/partitions.ts";
import { TaskQueue } from "../../actors/transport/task-queue.ts";
import { InputError, messageOf } from "../../core/input-error.ts";
import { loadModule } from "../node/experiment-module.ts";
import { type Gateway, portLink } from "./port-link.ts";

/** One host's part in a run. */
export interface Job {
  /** The thread loads the module that it names, so its path must come from this machine's user. */
  readonly serialized: SerializedExperiment;
  readonly hostCount: number;
  readonly here: number;
  /** Between them they reach the supervisor and every other host. */
  readonly gateways: readonly Gateway[];
}

export type ThreadRequest = { readonly type: "job"; readonly job: Job } | { readonly type: "dismiss" };

/** One for each request. */
export type ThreadReply = { readonly refusal?: { readonly message: string; readonly badInput: boolean } };

/** The main loop of a pooled thread: one job at a time. */
export function serveJobs(parent: MessagePort, catalogue: Catalogue): void {
  let current = new Subscription();

  async function take({ serialized, hostCount, here, gateways }: Job): Promise<void> {
    const tasks = new TaskQueue();
    current = new Subscription(() => {
      tasks.close();
      for (const { port } of gateways) port.close();
    });
    const module = serialized.module && (await loadModule(serialized.module.path, serialized.module.digest));
    const plan = planOf(deserialize(serialized, catalogue, module));
    const partitions = partitionsOf(plan, hostCount);
    const transport = linkedTransport(tasks, portLink(gateways), { here, hosts: partitions.map(({ host }) => host) });
    current.add(startDemes({ plan, partitions, transport, tasks }, here));
  }

  parent.on("message", async (request: ThreadRequest) => {
    const reply = (answer: ThreadReply): void => parent.postMessage(answer);
    try {
      if (request.type === "job") await take(request.job);
      else current.unsubscribe();
      reply({});
    } catch (error) {
      reply({ refusal: { message: messageOf(error), badInput: error instanceof InputError } });
    }
  });
}
