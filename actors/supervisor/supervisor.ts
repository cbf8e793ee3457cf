import { setMaxListeners } from "node:events";
import { Subscription } from "rxjs";
import { type Actor, createActor } from "xstate";
import { messageOf } from "../../core/input-error.ts";
import type { Checkpoints, Progress } from "../../platform/node/checkpoint.ts";
import { VERSION } from "../../platform/node/own-package.ts";
import { EVENT_FORMAT, type Result } from "../events.ts";
import type { Plan } from "../experiment/plan.ts";
import type { SerializedExperiment } from "../experiment/serialization.ts";
import { summarizeSettings } from "../experiment/settings-summary.ts";
import type { Deployment, Placement, PlacementRequest } from "../transport/placement.ts";
import { Attempt } from "./attempt.ts";
import { checkSnapshot } from "./cut-check.ts";
import type { RunState, Snapshot } from "./ledger.ts";
import { type Duties, supervisorMachine } from "./machine.ts";
import { Outlet } from "./outlet.ts";
import { resultOf } from "./result.ts";
import type { DemeView } from "./views.ts";

/** The most work that a lost worker or a killed process can cost. */
const SNAPSHOT_EVERY_MS = 3000;
const PATIENCE_WITH_WORKERS_MS = 5000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Mandate {
  readonly plan: Plan;
  /** Throws if the experiment cannot leave this process. */
  readonly serialized: () => SerializedExperiment;
  readonly placement: Placement;
  /** Fails if the placement cannot be reached, before the run has claimed a folder or said that it starts. */
  readonly ready?: () => Promise<unknown>;
  readonly checkpoints?: Checkpoints;
  readonly resumed?: Progress;
}

/** Sees a run through: places its actors, snapshots them, places them again when it must, and gives the result. */
export class Supervisor implements Duties {
  readonly outlet: Outlet;
  readonly result: Promise<Result>;
  readonly mandate: Mandate;
  private readonly machine: Actor<typeof supervisorMachine>;
  private readonly closed = new AbortController();
  private settle?: { resolve(result: Result): void; reject(error: unknown): void };
  private deployment?: Deployment;
  private attempt?: Attempt;
  private watching = new Subscription();
  private readonly dismissals = new Set<Promise<void>>();
  private saved?: Snapshot;
  private startedAt?: number;
  private announced = false;
  private watched = false;
  private lastSnapshotAt = 0;
  private abortReason: unknown;

  constructor(mandate: Mandate) {
    this.mandate = mandate;
    this.saved = mandate.resumed?.saved;
    this.outlet = new Outlet(this.saved?.state);
    this.result = new Promise((resolve, reject) => {
      this.settle = { resolve, reject };
    });
    this.machine = createActor(supervisorMachine, { input: this });
    // Whoever subscribes straight away misses nothing, even if they got the run through a chain of promises.
    setImmediate(() => this.machine.start());
  }

  abort(reason: unknown): void {
    this.abortReason ??= reason;
    if (!this.closed.signal.aborted) this.machine.send({ type: "abort" });
  }

  /** Gets another deployment ready while the run goes on, then hands over to it. If that fails, the run stays where it is. */
  async moveTo(placement: Placement): Promise<void> {
    const { signal } = this.closed;
    const deployment = await placement(this.request(signal)).catch(() => undefined);
    if (!deployment) return;
    if (!this.machine.getSnapshot().can({ type: "move", deployment })) return deployment.dismiss();
    // The run may end before the handover does.
    signal.addEventListener("abort", () => this.dismiss(deployment));
    this.machine.send({ type: "move", deployment });
  }

  async views(): Promise<DemeView[] | undefined> {
    return this.attempt?.views();
  }

  /** Has every actor tell its state now, and as it changes. */
  watchActors(): void {
    this.watched = true;
    this.attempt?.watch();
  }

  pause(): void {
    this.outlet.pause();
    if (this.watched) this.watchActors();
  }

  async open(): Promise<void> {
    const { plan, checkpoints } = this.mandate;
    if (this.saved) checkSnapshot(plan, this.saved);
    await this.mandate.ready?.();
    if (this.closed.signal.aborted) return;
    await checkpoints?.open();
    this.announce();
  }

  async recruit(signal: AbortSignal): Promise<Deployment> {
    this.letGo();
    const deployment = await this.mandate.placement(this.request(signal));
    if (signal.aborted) this.dismiss(deployment);
    else this.deployment = deployment;
    return deployment;
  }

  launch(deployment: Deployment): void {
    const { outlet, machine, saved } = this;
    if (deployment !== this.deployment) this.letGo();
    this.deployment = deployment;
    this.lastSnapshotAt = performance.now();
    this.startedAt ??= this.lastSnapshotAt;
    const failed = (error: unknown): void => machine.send({ type: "failed", error });
    this.attempt = new Attempt({
      plan: this.mandate.plan,
      deployment,
      outlet,
      origin: saved,
      passed: (state) => this.passed(state),
      failed,
    });
    outlet.emit({
      type: "placement",
      actors: deployment.partitions.map((partition) => ({ ...partition, host: deployment.hosts[partition.host] })),
    });
    this.watching = deployment.losses.subscribe({
      next: (loss) => {
        outlet.notify(
          `${loss}; going back to ${this.saved ? `generation ${this.saved.state.generation}` : "the start"}`,
        );
        machine.send({ type: "lost" });
      },
      error: failed,
    });
    if (this.watched) this.watchActors();
    if (saved?.state.ending) machine.send({ type: "ended" });
  }

  halt(): void {
    this.attempt?.halt();
  }

  async snapshot(): Promise<void> {
    this.lastSnapshotAt = performance.now();
    const saved = await this.attempt?.snapshot();
    if (!saved || saved.state.generation <= (this.saved?.state.generation ?? -1)) return;
    this.saved = saved;
    this.mandate.checkpoints
      ?.save({ saved, seconds: this.seconds() })
      .catch((error) => this.outlet.notify(`generation ${saved.state.generation} was not saved: ${messageOf(error)}`));
  }

  patience(): number {
    return this.deployment?.fallible ? PATIENCE_WITH_WORKERS_MS : LONGEST_TIMER_MS;
  }

  async close(failure?: { readonly error: unknown }): Promise<void> {
    const { outlet, mandate } = this;
    const seconds = this.seconds();
    this.closed.abort();
    this.letGo();
    await Promise.allSettled([...this.dismissals, mandate.checkpoints?.idle()]);
    try {
      if (failure) throw failure.error;
      if (!outlet.state) throw this.abortReason;
      this.announce();
      if (this.saved?.state.generation !== outlet.state.generation) {
        const kept = this.saved ? `that of generation ${this.saved.state.generation}` : "empty";
        outlet.notify(
          `the workers did not hand in generation ${outlet.state.generation}; the final population is ${kept}`,
        );
      }
      const result = resultOf(mandate.plan, outlet.state, this.saved, seconds);
      outlet.emit(result);
      outlet.close();
      this.settle?.resolve(result);
    } catch (error) {
      outlet.close({ error });
      this.settle?.reject(error);
    }
  }

  /** A resumed run has a result however early it is aborted, and no result comes without a start. */
  private announce(): void {
    if (this.announced) return;
    this.announced = true;
    const { plan } = this.mandate;
    const state = this.saved?.state;
    const resumed = state && {
      resumedAt: state.generation,
      resumedWith: { evaluations: state.evaluations, nodes: state.nodes, measures: state.measures },
    };
    const settings = summarizeSettings(plan);
    this.outlet.emit({ type: "start", format: EVENT_FORMAT, version: VERSION, seed: plan.seed, settings, ...resumed });
  }

  private passed({ generation, ending }: RunState): void {
    const { checkpoints } = this.mandate;
    if (ending) {
      this.machine.send({ type: "ended" });
      return;
    }
    const byClock = this.deployment?.fallible || (checkpoints && !checkpoints.every);
    const overdue = byClock && performance.now() - this.lastSnapshotAt > SNAPSHOT_EVERY_MS;
    if (overdue || (checkpoints?.every && generation % checkpoints.every === 0)) void this.snapshot();
  }

  private request(signal: AbortSignal): PlacementRequest {
    const { plan, serialized } = this.mandate;
    // Each host listens, and Node takes more than ten listeners for a leak.
    setMaxListeners(0, signal);
    return { plan, serialized, signal, notify: (message) => this.outlet.notify(message) };
  }

  private seconds(): number {
    const now = performance.now();
    return (this.mandate.resumed?.seconds ?? 0) + (now - (this.startedAt ?? now)) / 1000;
  }

  private letGo(): void {
    this.watching.unsubscribe();
    this.attempt?.stop();
    if (this.deployment) this.dismiss(this.deployment);
    this.attempt = undefined;
    this.deployment = undefined;
  }

  private dismiss(deployment: Deployment): void {
    const dismissal = deployment.dismiss().finally(() => this.dismissals.delete(dismissal));
    this.dismissals.add(dismissal);
  }
}
