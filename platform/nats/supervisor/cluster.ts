import { setTimeout as sleep } from "node:timers/promises";
import { filter, interval, map, pairwise, take } from "rxjs";
import type { Plan } from "../../../actors/experiment/plan.ts";
import { usefulHosts } from "../../../actors/transport/partitions.ts";
import type { Placement, PlacementRequest } from "../../../actors/transport/placement.ts";
import { InputError } from "../../../core/input-error.ts";
import { VERSION } from "../../../core/version.ts";
import type { NatsOptions } from "../connection.ts";
import { HEARTBEAT_MS } from "../heartbeat.ts";
import { MAX_HOSTS, type WorkerInfo } from "../protocol.ts";
import { Server } from "../server.ts";
import { deploymentsOn, type Limits, limitsOf, orNoLimit, sweepStreams } from "../stream/deployment-stream.ts";
import { incompatibility, type Requirements } from "../suitability.ts";
import { LimitReached, TransientError } from "../transient-error.ts";
import { NatsDeployment } from "./deployment.ts";
import { Discovery } from "./discovery.ts";

const LOOK_EVERY_MS = 25;
/** Looks before it says that it waits. Workers that are there have answered by then. */
const QUIET_LOOKS = 40;
/** How long every worker may refuse a new run before it fails. The right ones may only be starting. */
const REFUSAL_MS = 5000;
const RETRY_MS = { least: 100, most: 2000 };

export interface PlacementOptions {
  /** The most hosts that a deployment may have. They are the least busy ones. @default all that it can keep busy */
  readonly hosts?: number;
  /** Whether the run has several deployments at once. Each then waits for a thread that no other of them has. */
  readonly pooled?: boolean;
  /** Called once for a deployment, when workers have come that would make a larger one. */
  outgrown?(): void;
}

interface Wanted {
  readonly most: number;
  readonly pooled: boolean;
}

interface Waiting extends Pick<PlacementRequest, "signal" | "notify"> {
  /** The run whose present threads do not count. */
  readonly besides?: Plan;
}

/** The workers on one NATS server, for any number of runs. */
export interface Cluster {
  placement(options?: PlacementOptions): Placement;
  /** Waits for workers, and says how many hosts they offer. */
  capacity(signal: AbortSignal, notify: (message: string) => void, need?: Requirements): Promise<number>;
  /** Stops the deployments that are left. */
  close(): Promise<void>;
}

export async function connectCluster(nats: string | NatsOptions): Promise<Cluster> {
  return new NatsCluster(await Server.open(nats));
}

/** Each host has a consumer, and so has the supervisor. The server counts them for each stream. */
const mostHostsOf = (limits: Limits): number => orNoLimit(limits.max_consumers) - 1;

class NatsCluster implements Cluster {
  private readonly server: Server;
  private readonly discovery: Discovery;
  private readonly deployments = new Set<NatsDeployment>();
  private readonly silences = new Map<string, number>();
  /** The digests of the modules that workers have run, and undefined for a run without one. */
  private readonly served = new Set<string | undefined>();
  private readonly refusedSince = new Map<string | undefined, number>();
  /** Those that a larger deployment is to take over from. */
  private readonly outgrown = new WeakSet<NatsDeployment>();
  /** By run, the obstacle that it was last told of. A pool's hosts all meet the same one. */
  private readonly obstacles = new WeakMap<Plan, string>();
  private readonly closing = new AbortController();

  constructor(server: Server) {
    this.server = server;
    this.discovery = new Discovery(server);
    server.online.pipe(filter(Boolean)).subscribe({ next: () => void sweepStreams(server), error: () => {} });
  }

  placement({ hosts = MAX_HOSTS, pooled = false, outgrown }: PlacementOptions = {}): Placement {
    return async (request) => {
      const most = Math.min(hosts, usefulHosts(request.plan), MAX_HOSTS);
      const deployment = await this.deploy(request, { most, pooled });
      if (!outgrown || deployment.hosts.length === Math.min(most, mostHostsOf(deployment.config.limits)))
        return deployment;
      // Seen twice, so that workers that start together are taken on together.
      const growth = interval(HEARTBEAT_MS).pipe(
        map(() => this.discovery.threadsFor(request.serialized()).length),
        pairwise(),
        filter(([before, now]) => now === before && now > deployment.hosts.length),
        take(1),
      );
      deployment.running.add(
        growth.subscribe(() => {
          this.outgrown.add(deployment);
          outgrown();
        }),
      );
      return deployment;
    };
  }

  async capacity(
    signal: AbortSignal,
    notify: (message: string) => void,
    need: Requirements = { version: VERSION },
  ): Promise<number> {
    return this.withThreads(need, { signal, notify }, (threads) => threads.length);
  }

  async close(): Promise<void> {
    this.closing.abort(new Error("the connection to NATS is closed"));
    this.discovery.close();
    await Promise.all([...this.deployments].map((deployment) => deployment.dismiss()));
    await this.server.connection.close();
  }

  private async deploy(request: PlacementRequest, wanted: Wanted): Promise<NatsDeployment> {
    const { plan, signal } = request;
    for (let tries = 0, triesAlone = 0; ; tries++) {
      try {
        return await this.tryToDeploy(request, wanted);
      } catch (error) {
        if (!(error instanceof TransientError)) throw error;
        const full = error instanceof LimitReached;
        if (full && this.giveWay(plan, error)) throw error;
        // Twice, since the last other run may have ended just after the refusal.
        triesAlone = full && !(await this.mayGetRoom()) ? triesAlone + 1 : 0;
        if (triesAlone === 2) throw new InputError(error.message);
        const remedy =
          this.deploymentsOf(plan).length > 0 ? "going on with fewer threads" : "waiting for other runs to end";
        if (triesAlone === 0) this.tell(request, `${error.message}; ${full ? remedy : "trying again"}`);
        await sleep(Math.min(RETRY_MS.least * 2 ** (tries / 2), RETRY_MS.most), undefined, { signal }).catch(() => {});
      }
    }
  }

  private async tryToDeploy(request: PlacementRequest, { most, pooled }: Wanted): Promise<NatsDeployment> {
    const { server, discovery, silences, deployments } = this;
    const { plan, signal } = request;
    const serialized = request.serialized();
    const waiting = { signal, notify: (news: string) => this.tell(request, news), besides: pooled ? plan : undefined };
    await this.withThreads(serialized, waiting, () => {});
    const limits = await limitsOf(server);
    if (mostHostsOf(limits) < 1)
      throw new InputError("the NATS account allows one consumer (max_consumers), and a run needs two or more");
    const deployment = await this.withThreads(serialized, waiting, (threads) => {
      const workers = threads.slice(0, Math.min(most, mostHostsOf(limits))).sort((a, b) => a.id.localeCompare(b.id));
      const made = new NatsDeployment({ server, discovery, plan, limits, workers, silences });
      deployments.add(made);
      return made;
    });
    deployment.running.add(() => queueMicrotask(() => deployment.dismiss().then(() => deployments.delete(deployment))));
    try {
      signal.throwIfAborted();
      await deployment.start(serialized, signal);
      this.served.add(serialized.module?.digest);
      this.obstacles.delete(plan);
      return deployment;
    } catch (error) {
      await deployment.dismiss();
      throw error;
    }
  }

  private tell({ plan, notify }: PlacementRequest, obstacle: string): void {
    if (obstacle !== this.obstacles.get(plan)) notify(obstacle);
    this.obstacles.set(plan, obstacle);
  }

  private threadsBesides(plan: Plan, threads: readonly WorkerInfo[]): WorkerInfo[] {
    const taken = new Map<string, number>();
    for (const { config } of this.deploymentsOf(plan))
      for (const { id } of config.workers) taken.set(id, (taken.get(id) ?? 0) + 1);
    return threads.filter(({ id }) => {
      const count = taken.get(id) ?? 0;
      taken.set(id, count - 1);
      return count <= 0;
    });
  }

  private deploymentsOf(plan: Plan): NatsDeployment[] {
    return [...this.deployments].filter(({ config, running }) => config.plan === plan && !running.closed);
  }

  /** With no room for both, a run's deployment ends before the larger one begins, as if it had been lost. */
  private giveWay(plan: Plan, { message }: LimitReached): boolean {
    const smaller = this.deploymentsOf(plan).find((deployment) => this.outgrown.has(deployment));
    smaller?.report(new TransientError(`more workers have come, and ${message}`));
    return smaller !== undefined;
  }

  /** Whether there was room once, or other runs hold some. */
  private async mayGetRoom(): Promise<boolean> {
    void sweepStreams(this.server);
    return this.served.size > 0 || (await deploymentsOn(this.server).catch(() => undefined))?.length !== 0;
  }

  /** Waits until there are threads. `use` is called at once, so that runs that start together see each other's jobs. */
  private async withThreads<Outcome>(
    requirements: Requirements,
    { signal, notify, besides }: Waiting,
    use: (threads: WorkerInfo[]) => Outcome,
  ): Promise<Outcome> {
    const { server, discovery } = this;
    let said: string | undefined;
    for (let looks = 0; ; looks++) {
      signal.throwIfAborted();
      this.closing.signal.throwIfAborted();
      const online = server.online.getValue();
      const threads = discovery.settled ? discovery.threadsFor(requirements) : [];
      const free = besides ? this.threadsBesides(besides, threads) : threads;
      if (online && free.length > 0) return use(free);

      const refusal = this.refusalOf(requirements);
      if (this.isHopeless(requirements, refusal !== undefined)) throw new InputError(refusal);
      if (looks >= QUIET_LOOKS && discovery.settled && threads.length === 0) {
        const news = online ? this.whyWaiting(refusal) : `waiting for the NATS server at ${server.name} to come back`;
        if (news !== said) notify(news);
        said = news;
      }
      // A run that has threads at work is in no hurry.
      await sleep(threads.length > 0 ? HEARTBEAT_MS : LOOK_EVERY_MS, undefined, { signal }).catch(() => {});
    }
  }

  /** Why, if there are workers and every one of them refuses. */
  private refusalOf(requirements: Requirements): string | undefined {
    const workers = this.discovery.workers();
    if (workers.length === 0 || workers.some((worker) => !incompatibility(requirements, worker))) return undefined;
    return `no worker can take this run: ${workers[0].name} ${incompatibility(requirements, workers[0])}`;
  }

  /** Kept by module, so that the runs of a study do not each wait in turn. */
  private isHopeless({ module }: Requirements, refused: boolean): boolean {
    // A run that is under way has work to lose, so it waits for its own workers to come back.
    if (!refused || this.served.has(module?.digest)) {
      this.refusedSince.delete(module?.digest);
      return false;
    }
    const since = this.refusedSince.get(module?.digest) ?? performance.now();
    this.refusedSince.set(module?.digest, since);
    return performance.now() - since > REFUSAL_MS;
  }

  private whyWaiting(refusal?: string): string {
    if (refusal) return `waiting, as ${refusal}`;
    if (this.discovery.workers().length > 0) return "waiting for workers: they all have as many runs as they take";
    return `waiting for workers: start one with \`skerry worker --nats nats://${this.server.name}\``;
  }
}
