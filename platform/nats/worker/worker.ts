import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Subscription, skip } from "rxjs";
import { z } from "zod";
import { availableParallelism } from "#platform/workers";
import type { UserModule } from "../../../actors/experiment/user-module.ts";
import { callable, parseOptions, wholeNumber } from "../../../core/parts/options.ts";
import { VERSION } from "../../../core/version.ts";
import { loadModule } from "../../node/experiment-module.ts";
import { MAX_THREADS } from "../../threads/threads.ts";
import type { NatsOptions } from "../connection.ts";
import { clientOf, discoverySchema, jobRequestSchema, subjects, type WorkerInfo } from "../protocol.ts";
import { Server } from "../server.ts";
import { sweepStreams } from "../stream/deployment-stream.ts";
import { jobLimit } from "../suitability.ts";
import { TransientError } from "../transient-error.ts";
import { CallSlots } from "./call-slots.ts";
import { ExperimentCache } from "./experiment-cache.ts";
import { Job, sendJobError } from "./job.ts";

export interface WorkerOptions {
  readonly nats: string | NatsOptions;
  /** How many threads it offers each run. @default the machine's cores, shared with the other workers on it */
  readonly threads?: number;
  /** The experiments and studies with code of their own that it may run. It never loads any other. */
  readonly modules?: readonly (string | URL)[];
  /** As runs show it. @default the machine's name and the process's number */
  readonly name?: string;
  /** Hears of broken connections and of runs that it refused or dropped. */
  notify?(message: string): void;
}

export interface Worker {
  readonly name: string;
  /** The NATS server, as `host:port`. */
  readonly server: string;
  /** Resolves after `stop`. Rejects if the server turns the worker away for good. */
  readonly stopped: Promise<void>;
  /** Leaves at once, and tells its runs, which go on elsewhere. */
  stop(): Promise<void>;
}

const FLUSH_MS = 500;

const workerOptions = z.strictObject({
  nats: z.custom<string | NatsOptions>(),
  threads: wholeNumber(1, MAX_THREADS).optional(),
  modules: z.array(z.union([z.string(), z.instanceof(URL)]), { error: "must be a list of paths" }).default([]),
  name: z.string().min(1).max(100).optional(),
  notify: callable<(message: string) => void>("console.log").optional(),
});

/** Serves the runs on a NATS server, any number of them, until it is stopped. */
export async function startWorker(options: WorkerOptions): Promise<Worker> {
  const { nats, threads, modules: paths, ...rest } = parseOptions("startWorker", workerOptions, options);
  const { name = `${hostname()}/${process.pid}`, notify = () => {} } = rest;
  const modules: UserModule[] = [];
  for (const path of paths) modules.push(await loadModule(path instanceof URL ? fileURLToPath(path) : path));
  const server = await Server.open(nats);
  const running = new Subscription();
  const jobs = new Set<Job>();
  const experiments = new ExperimentCache();
  const slots = new CallSlots();
  const self: Omit<WorkerInfo, "jobs"> = {
    id: server.id,
    name,
    version: VERSION,
    modules: modules.map(({ digest }) => digest),
    ...(threads ? { threads } : { threads: availableParallelism(), machine: hostname() }),
  };

  running.add(
    server.notes(subjects.discovery, discoverySchema).subscribe(({ note: { client } }) => {
      const others = [...jobs].filter(({ request }) => clientOf(request.deployment) !== client);
      server.publish(subjects.discoveryReply(client), { ...self, jobs: others.length } satisfies WorkerInfo);
    }),
  );
  running.add(
    server.notes(subjects.jobRequest(self.id), jobRequestSchema).subscribe(({ note: request, confirm }) => {
      if (jobs.size >= jobLimit(self.threads)) {
        sendJobError(server, request, new TransientError("has as many runs as it takes"));
        return;
      }
      const job = new Job(server, request, modules, notify);
      jobs.add(job);
      job.running.add(() => jobs.delete(job));
      job.start(experiments, slots);
      confirm();
    }),
  );

  async function leave(): Promise<void> {
    for (const job of jobs) job.quit(new TransientError("has left"));
    await Promise.race([server.connection.flush().catch(() => {}), sleep(FLUSH_MS, undefined, { ref: false })]);
    await server.connection.close();
  }

  let failure: unknown;
  const stopped = new Promise((resolve) => running.add(() => resolve(leave()))).then(() => {
    if (failure) throw failure;
  });
  const stop = (): Promise<void> => {
    running.unsubscribe();
    return stopped.catch(() => {});
  };
  running.add(
    server.online.pipe(skip(1)).subscribe({
      next: (online) => {
        notify(online ? "connected again" : `lost the NATS server at ${server.name}; reconnecting`);
        if (online) void sweepStreams(server);
      },
      error: (error) => {
        failure = error;
        void stop();
      },
    }),
  );
  // After this round trip the server knows the subscriptions, so a run that starts next finds this worker.
  await server.connection.flush().catch(() => {});
  await Promise.race([sweepStreams(server), sleep(FLUSH_MS, undefined, { ref: false })]);
  if (failure) await stopped;
  return { name, server: server.name, stopped, stop };
}
