import { setTimeout as sleep } from "node:timers/promises";
import { distinct, firstValueFrom, fromEvent, interval, map, merge, ReplaySubject, Subscription, skip } from "rxjs";
import type { Plan } from "../../../actors/experiment/plan.ts";
import type { SerializedExperiment } from "../../../actors/experiment/serialization.ts";
import { linkedTransport } from "../../../actors/transport/linked-transport.ts";
import { partitionsOf } from "../../../actors/transport/partitions.ts";
import type { Deployment } from "../../../actors/transport/placement.ts";
import { TaskQueue } from "../../../actors/transport/task-queue.ts";
import { SUPERVISOR } from "../../../actors/transport/transport.ts";
import { InputError } from "../../../core/input-error.ts";
import { answerHeartbeats, HEARTBEAT_MS, whenGone } from "../heartbeat.ts";
import {
  type JobRequest,
  jobErrorSchema,
  newDeployment,
  newId,
  subjects,
  type Window,
  type WorkerInfo,
} from "../protocol.ts";
import type { Server } from "../server.ts";
import { Channel } from "../stream/channel.ts";
import { channelLink } from "../stream/channel-link.ts";
import { createStream, deleteStream, type Limits } from "../stream/deployment-stream.ts";
import { TransientError } from "../transient-error.ts";
import type { Discovery } from "./discovery.ts";

/** Heartbeats that a worker may miss. Its threads do the evolving, so a long generation costs it none. */
const MAX_MISSED_HEARTBEATS = 7;
/** About half a second of work, which hides the round trips of a generation and the envelopes' lingering. */
const RUN_AHEAD = { individuals: 200_000, least: 3, most: 512 };
const CLEAN_UP_MS = 1000;

/** By run, the name under which workers keep its experiment. */
const experimentIds = new WeakMap<Plan, string>();

export interface DeploymentConfig {
  readonly server: Server;
  readonly discovery: Discovery;
  readonly plan: Plan;
  readonly limits: Limits;
  /** The worker of each host. */
  readonly workers: readonly WorkerInfo[];
  /** By worker, how often it was given up for its silence. One that comes back was only slow, and gets longer. */
  readonly silences: Map<string, number>;
}

/** A deployment on workers. Its stream and subjects are its own, so a worker that wakes from a stall talks to nobody. */
export class NatsDeployment implements Deployment {
  readonly partitions: Deployment["partitions"];
  readonly hosts: readonly string[];
  readonly transport: Deployment["transport"];
  readonly runAhead: number;
  readonly fallible = true;
  readonly losses: Deployment["losses"];
  /** Closed when it is stopped. */
  readonly running = new Subscription();
  readonly config: DeploymentConfig;
  private readonly id: string;
  private readonly channel: Channel;
  private readonly errors = new ReplaySubject<Error>(1);
  private streamCreated?: Promise<Window>;
  private stopping?: Promise<void>;

  constructor(config: DeploymentConfig) {
    const { server, discovery, plan, workers } = config;
    const tasks = new TaskQueue();
    this.config = config;
    this.id = newDeployment(server.id);
    this.channel = new Channel(server, this.id, SUPERVISOR);
    this.partitions = partitionsOf(plan, workers.length);
    this.hosts = workers.map(({ id, name }, host) => {
      const thread = host - workers.findIndex((other) => other.id === id);
      return thread === 0 && workers[host + 1]?.id !== id ? name : `${name}, thread ${thread + 1}`;
    });
    const hosts = this.partitions.map(({ host }) => host);
    this.transport = linkedTransport(tasks, channelLink(this.channel), { here: SUPERVISOR, hosts });
    const ahead = Math.round(RUN_AHEAD.individuals / plan.population);
    this.runAhead = Math.min(Math.max(ahead, RUN_AHEAD.least), RUN_AHEAD.most);
    this.losses = this.errors.pipe(map((error) => (error instanceof TransientError ? error.message : raise(error))));
    this.running.add(this.channel.broken.subscribe((error) => this.report(error)));
    for (const worker of workers) this.running.add(discovery.countJob(worker));
    this.running.add(() => {
      tasks.close();
      this.channel.close();
    });
  }

  /** Resolves once the actors are waiting on their hosts. Rejects with a `TransientError` if it is worth another try. */
  async start(serialized: SerializedExperiment, signal: AbortSignal): Promise<void> {
    const ready = this.channel.received("ready").pipe(
      distinct(({ host }) => host),
      skip(this.hosts.length - 1),
    );
    const aborted = fromEvent(signal, "abort").pipe(map(() => raise(signal.reason)));
    const outcome = firstValueFrom(merge(ready, aborted, this.errors.pipe(map(raise))));
    this.startJobs(serialized).catch((error) => this.report(error));
    await outcome;
  }

  dismiss(): Promise<void> {
    this.stopping ??= this.cleanUp();
    return this.stopping;
  }

  private async startJobs(serialized: SerializedExperiment): Promise<void> {
    const { id, running, channel } = this;
    const { server, workers, limits } = this.config;
    running.add(answerHeartbeats(server, subjects.heartbeat(id, SUPERVISOR)));
    running.add(
      server.notes(subjects.jobError(id), jobErrorSchema).subscribe(({ note: { host, kind, reason } }) => {
        const worker = workers[host];
        if (!worker) return;
        if (kind === "transient") this.lose(worker, reason);
        else this.report(new (kind === "input" ? InputError : Error)(`the worker ${worker.name} ${reason}`));
      }),
    );
    this.streamCreated = createStream(server, id, workers.length + 1, limits);
    const window = await this.streamCreated;
    if (running.closed) return;
    channel
      .received("fetch")
      .pipe(distinct(({ host }) => host))
      .subscribe(({ host }) => workers[host] && channel.send(host, { type: "serialized", serialized }));
    running.add(interval(2 * HEARTBEAT_MS).subscribe(() => channel.probe()));
    await Promise.all([channel.open(window), ...workers.map((worker, host) => this.startJob(worker, host, window))]);
  }

  private async startJob(worker: WorkerInfo, here: number, window: Window): Promise<void> {
    const { server, plan, workers, silences } = this.config;
    const wasSilent = silences.get(worker.id) ?? 0;
    const maxMissed = MAX_MISSED_HEARTBEATS * (1 + wasSilent);
    const giveUp = (answer: string): void => {
      if (answer === "silent") silences.set(worker.id, wasSilent + 1);
      this.lose(worker, answer === "silent" ? "has stopped answering" : "is gone");
    };
    const experiment = experimentIds.get(plan) ?? newId();
    experimentIds.set(plan, experiment);
    const request: JobRequest = { deployment: this.id, here, hostCount: workers.length, experiment, window };
    const answer = await server.request(subjects.jobRequest(worker.id), maxMissed * HEARTBEAT_MS, request);
    if (answer !== "answered") giveUp(answer);
    else this.running.add(whenGone(server, subjects.heartbeat(this.id, here, worker.id), maxMissed).subscribe(giveUp));
  }

  private lose(worker: WorkerInfo, reason: string): void {
    if (this.running.closed) return;
    this.config.discovery.forget(worker);
    this.report(new TransientError(`the worker ${worker.name} ${reason}`));
  }

  /** Only the first error counts: the rest follows from it. */
  report(error: Error): void {
    this.errors.next(error);
    this.errors.complete();
  }

  private async cleanUp(): Promise<void> {
    const { server, workers } = this.config;
    this.running.unsubscribe();
    this.report(new Error("the connection to NATS is closed"));
    for (const worker of new Set(workers.map(({ id }) => id)))
      server.publish(subjects.stop(this.id, worker), { stop: true });
    const remove = (): Promise<void> => deleteStream(server, this.id);
    await Promise.race([this.streamCreated?.then(remove, remove), sleep(CLEAN_UP_MS, undefined, { ref: false })]);
  }
}

function raise(error: unknown): never {
  throw error;
}
