import { filter, take } from "rxjs";
import { type HostSupply, runPool } from "../evaluation/pool.ts";
import { costIsUnclear, needsPool, overworked } from "../evaluation/pooling.ts";
import { inProcess } from "../transport/in-process.ts";
import type { Placement, PlacementRequest } from "../transport/placement.ts";
import { Launch, type RunContext } from "./launch.ts";
import { ProblemMismatch } from "./problem-checks.ts";
import type { RunState } from "./run-state.ts";

const WARM_UP_ROUNDS = 3;

export interface LauncherListener {
  poolChanged(hosts: readonly string[]): void;
  failed(error: unknown): void;
}

/** Finds the hosts of a run's actors and of its pool, which must prove to have its problem, and lets them all go in the end. */
export class Launcher {
  private readonly context: RunContext;
  private readonly listener: LauncherListener;
  private readonly closed = new AbortController();
  private readonly live = new Set<Launch>();
  private placement?: Placement;
  private pool?: Promise<void>;

  constructor(context: RunContext, listener: LauncherListener) {
    this.context = context;
    this.listener = listener;
  }

  /** On the run's own placement. Where fitness is slow, that is this process, with a pool on the hosts instead. */
  async place(signal: AbortSignal, state?: RunState): Promise<Launch> {
    this.placement ??= await this.choosePlacement();
    return this.prepare(this.placement, signal, state);
  }

  /** On another placement, which is then the run's own, if that works and the run has no pool. */
  async tryPlace(placement: Placement, state?: RunState): Promise<Launch | undefined> {
    if (this.pool || this.context.service.local.awaited) return undefined;
    const launch = await this.prepare(placement, this.closed.signal, state).catch((error) => this.stay(error));
    if (launch) this.placement = placement;
    return launch;
  }

  stop(launch?: Launch): void {
    void launch?.stop().then(() => this.live.delete(launch));
  }

  async close(): Promise<void> {
    this.closed.abort();
    await Promise.all([this.pool, ...[...this.live].map((launch) => launch.stop())]);
  }

  private async choosePlacement(): Promise<Placement> {
    const { plan, placement, supply } = this.context.config;
    const { service, checks } = this.context;
    if (!supply) return placement;
    if (placement === inProcess) {
      const startPool = (): void => this.startPool(supply, (error) => this.stay(error));
      service.scored.pipe(filter(overworked(plan, service.local)), take(1)).subscribe(startPool);
      return placement;
    }
    const { programs } = await checks.probes();
    for (let round = 0; round < WARM_UP_ROUNDS && costIsUnclear(service.local); round++) await service.afresh(programs);
    if (!(await needsPool(plan, service.local, () => supply.capacity(this.request(this.closed.signal)))))
      return placement;
    service.useHosts([]);
    this.startPool(supply, this.listener.failed);
    return inProcess;
  }

  private startPool(supply: HostSupply, failed: (error: unknown) => void): void {
    const { service, checks } = this.context;
    this.pool = runPool({
      supply,
      service,
      request: this.request(this.closed.signal),
      verify: (host, name) => checks.verifyHost(host, name),
      changed: this.listener.poolChanged,
    }).catch(failed);
  }

  /** A move that nobody asked for fails quietly, unless it has shown that the problem differs from host to host. */
  private stay(error: unknown): undefined {
    const { service } = this.context;
    service.useHosts([service.local]);
    if (error instanceof ProblemMismatch) this.context.notify(`the run stays where it is, as ${error.message}`);
  }

  private async prepare(placement: Placement, signal: AbortSignal, state?: RunState): Promise<Launch> {
    for (;;) {
      const launch = new Launch(this.context, await placement(this.request(signal)));
      this.live.add(launch);
      let ready = false;
      try {
        ready = !signal.aborted && (await launch.verifyHosts(signal, state)) && !signal.aborted;
        if (ready) return launch;
        signal.throwIfAborted();
      } finally {
        if (!ready) this.stop(launch);
      }
    }
  }

  private request(signal: AbortSignal): PlacementRequest {
    const { plan, serialized, inspect } = this.context.config;
    return { plan, serialized, inspect, signal, service: this.context.service, notify: this.context.notify };
  }
}
