import { Subscription } from "rxjs";
import { loadModule, prepareToImport } from "#platform/services";
import { startDemes } from "../../actors/deme/start-deme.ts";
import type { Experiment } from "../../actors/experiment/experiment.ts";
import { planOf } from "../../actors/experiment/plan.ts";
import { type Catalogue, deserialize, type SerializedExperiment } from "../../actors/experiment/serialization.ts";
import type { UserModule } from "../../actors/experiment/user-module.ts";
import { linkedTransport } from "../../actors/transport/linked-transport.ts";
import { partitionsOf } from "../../actors/transport/partitions.ts";
import { TaskQueue } from "../../actors/transport/task-queue.ts";
import { InputError, messageOf } from "../../core/input-error.ts";
import { type PeerPort, portLink } from "./port-link.ts";
import { withThreads } from "./split-rows.ts";
import type { ParentPort } from "./thread.ts";

/** One host's part in a run. */
interface HostJob {
  /** The thread loads the module that it names, so its path must come from this machine's user. */
  readonly serialized: SerializedExperiment;
  readonly hostCount: number;
  readonly here: number;
  /** Those that it may keep busy, itself included. @default 1 */
  readonly threads?: number;
  /** Between them they reach the supervisor and every other host. */
  readonly peers: readonly PeerPort[];
}

/** A whole run, of which the thread tells only what its `WholeRun` sends. */
interface WholeRunJob {
  readonly serialized: SerializedExperiment;
  readonly port: MessagePort;
}

export type ThreadJob = HostJob | WholeRunJob;

/** Starts a run, and tells of it through the port until it is unsubscribed. */
type WholeRun = (experiment: Experiment, port: MessagePort) => Subscription;

export const portsOf = (job: ThreadJob): MessagePort[] =>
  "port" in job ? [job.port] : job.peers.map(({ port }) => port);

export type ThreadRequest =
  | { readonly type: "job"; readonly job: ThreadJob; readonly moduleFiles?: unknown }
  | { readonly type: "stop" | "expect a module" };

/** One for each job and each stop. */
export type ThreadReply = { readonly refusal?: { readonly message: string; readonly badInput: boolean } };

/** The main loop of a pooled thread: one job at a time. */
export function serveJobs(parent: ParentPort, catalogue: Catalogue, wholeRun?: WholeRun): void {
  let current = new Subscription();
  /** The pool gives a thread no other module than its first. */
  let module: UserModule | undefined;

  async function take(job: ThreadJob, moduleFiles: unknown): Promise<void> {
    const { serialized } = job;
    current = new Subscription(() => {
      for (const port of portsOf(job)) port.close();
    });
    if (serialized.module) module ??= await loadModule(serialized.module.path, serialized.module.digest, moduleFiles);
    const experiment = deserialize<Experiment>(serialized, catalogue, module);
    if (!("port" in job)) current.add(host(experiment, job));
    else if (wholeRun) current.add(wholeRun(experiment, job.port));
    else throw new Error("this thread makes no whole runs");
  }

  parent.onmessage = async ({ data: request }: MessageEvent<ThreadRequest>) => {
    const reply = (answer: ThreadReply): void => parent.postMessage(answer);
    // If that fails, so will the job, which says why.
    if (request.type === "expect a module") return void prepareToImport().catch(() => {});
    try {
      if (request.type === "job") await take(request.job, request.moduleFiles);
      else current.unsubscribe();
      reply({});
    } catch (error) {
      reply({ refusal: { message: messageOf(error), badInput: error instanceof InputError } });
    }
  };
}

function host(experiment: Experiment, { hostCount, here, peers, threads = 1 }: HostJob): Subscription {
  const tasks = new TaskQueue();
  const plan = withThreads(planOf(experiment), threads);
  const partitions = partitionsOf(plan, hostCount);
  const transport = linkedTransport(tasks, portLink(peers), { here, hosts: partitions.map(({ host }) => host) });
  const running = new Subscription(() => tasks.close());
  running.add(startDemes({ plan, partitions, transport, tasks }, here));
  return running;
}
