import { Subject } from "rxjs";
import { type Actor, createActor } from "xstate";
import { messageOf } from "../../core/input-error.ts";
import { count } from "../../core/numbers.ts";
import { VERSION } from "../../core/version.ts";
import { EvaluationService } from "../evaluation/service.ts";
import { type Ending, EVENT_FORMAT, type Result, type RunEvent } from "../events.ts";
import { summarizeSettings } from "../experiment/settings-summary.ts";
import type { Placement } from "../transport/placement.ts";
import { TaskQueue } from "../transport/task-queue.ts";
import { checkSnapshot } from "./check-snapshot.ts";
import { EventGate } from "./event-gate.ts";
import type { Launch } from "./launch.ts";
import { Launcher } from "./launcher.ts";
import { supervisorMachine } from "./machine.ts";
import type { GenerationRecord } from "./merge-generations.ts";
import { ProblemChecks } from "./problem-checks.ts";
import { resultOf } from "./result.ts";
import type { RunConfig } from "./run-config.ts";
import type { RunState, Snapshot } from "./run-state.ts";
import { withBest } from "./settle.ts";
import type { ActorState, DemeView } from "./views.ts";

/** The most work that a lost worker or a killed process can cost. */
const SNAPSHOT_EVERY_MS = 3000;
/** An actor that has not answered in this long, nor in the time of this many generations, is stuck or gone. */
const SNAPSHOT_TIMEOUT = { ms: 3000, generations: 3 };
const QUICK_SCORING_MS = 100;

/** Sees a run through: publishes its generations, keeps a snapshot to launch from again, and gives the result. */
export class Supervisor {
  readonly events = new Subject<RunEvent>();
  readonly actorStates = new Subject<ActorState>();
  readonly gate: EventGate;
  readonly result: Promise<Result>;
  readonly config: RunConfig;
  private readonly machine: Actor<typeof supervisorMachine>;
  private readonly service: EvaluationService;
  private readonly checks: ProblemChecks;
  private readonly launcher: Launcher;
  private readonly failedMeasures = new Set<string>();
  private settle?: { resolve(result: Result): void; reject(error: unknown): void };
  /** The run as of the last generation published, and the latest snapshot, which may be older. */
  private state?: RunState;
  private snapshot?: Snapshot;
  private launch?: Launch;
  private successor?: Launch;
  private pool?: readonly string[];
  private startedAt?: number;
  private snapshotAt = 0;
  private announced = false;
  private watched = false;
  private timeoutsSaid = 0;
  private abortReason: unknown;

  constructor(config: RunConfig) {
    const { plan, resumed, inspect } = config;
    this.config = config;
    this.snapshot = resumed?.snapshot;
    this.state = this.snapshot?.state;
    this.service = new EvaluationService(plan, resumed?.evaluated);
    this.checks = new ProblemChecks(plan, this.service, resumed?.probes);
    this.launcher = new Launcher(
      config,
      { plan, service: this.service, checks: this.checks },
      {
        notify: (message) => this.notify(message),
        poolChanged: (hosts) => {
          this.pool = hosts;
          this.announcePlacement();
        },
        failed: (error) => this.machine.send({ type: "failed", error }),
      },
    );
    this.gate = new EventGate(inspect);
    this.gate.opened.subscribe(() => {
      this.service.pause(this.gate.idle);
      this.publishReady();
    });
    this.result = new Promise((resolve, reject) => {
      this.settle = { resolve, reject };
    });
    this.machine = createActor(supervisorMachine, {
      id: "supervisor",
      inspect,
      input: {
        open: () => this.open(),
        place: (signal) => this.place(signal),
        launch: () => this.launchSuccessor(),
        snapshot: () => this.takeSnapshot(),
        snapshotTimeout: () =>
          Math.max(SNAPSHOT_TIMEOUT.ms, SNAPSHOT_TIMEOUT.generations * (this.launch?.longestWait ?? 0)),
        close: (failure) => this.close(failure),
      },
    });
    // In a later turn, so that whoever subscribes straight away misses nothing, even through a chain of promises.
    new TaskQueue().push(() => this.machine.start());
  }

  get ending(): Ending | undefined {
    return this.state?.ending;
  }

  abort(reason: unknown): void {
    this.abortReason ??= reason;
    this.machine.send({ type: "abort" });
  }

  /** Gets other hosts ready while the run goes on, then hands over to them. If that fails, the run stays where it is. */
  async moveTo(placement: Placement): Promise<void> {
    const launch = await this.launcher.tryPlace(placement, this.state);
    if (!launch) return;
    if (!this.machine.getSnapshot().can({ type: "move" })) return this.launcher.stop(launch);
    this.successor = launch;
    this.machine.send({ type: "move" });
  }

  async views(): Promise<DemeView[] | undefined> {
    return this.state && this.launch?.viewsOf(this.state.generation);
  }

  /** Has every actor tell its state now, and as it changes. */
  watchActors(): void {
    this.watched = true;
    this.launch?.watch();
  }

  pause(): void {
    this.gate.send("pause");
    this.service.pause(this.gate.idle);
    if (this.watched) this.watchActors();
  }

  private async open(): Promise<void> {
    const { plan, resumed, ready, checkpoints } = this.config;
    if (resumed) {
      checkSnapshot(plan, resumed.snapshot);
      await this.checks.verifyResumed(resumed);
    }
    await ready?.();
    if (checkpoints) await this.checks.probes();
    if (!this.machine.getSnapshot().matches("opening")) return;
    await checkpoints?.open();
    this.announce();
  }

  private async place(signal: AbortSignal): Promise<void> {
    this.launcher.stop(this.launch);
    this.launch = undefined;
    this.successor = await this.launcher.place(signal, this.state);
  }

  private launchSuccessor(): void {
    const { machine, gate, snapshot } = this;
    const launch = this.successor as Launch;
    this.launcher.stop(this.launch);
    this.launch = launch;
    this.snapshotAt = performance.now();
    this.startedAt ??= this.snapshotAt;
    launch.news.subscribe(() => this.publishReady());
    launch.statuses.subscribe(({ actor, state, generation }) =>
      this.actorStates.next({ actor, state: state === "paused" && !gate.paused ? "waiting" : state, generation }),
    );
    launch.begin(snapshot);
    this.announcePlacement();
    const watching = launch.deployment.losses.subscribe({
      next: (loss) => {
        this.notify(
          `${loss}; going back to ${this.snapshot ? `generation ${this.snapshot.state.generation}` : "the start"}`,
        );
        machine.send({ type: "lost" });
      },
      error: (error) => machine.send({ type: "failed", error }),
    });
    launch.running.add(watching);
    if (this.watched) launch.watch();
    if (snapshot?.state.ending) machine.send({ type: "ended" });
  }

  private announcePlacement(): void {
    if (!this.launch) return;
    const { partitions, hosts } = this.launch.deployment;
    const actors = partitions.map((partition) => ({ ...partition, host: hosts[partition.host] }));
    this.emit({ type: "placement", actors, ...(this.pool && { pool: this.pool }) });
  }

  private publishReady(): void {
    const { launch, machine, gate } = this;
    const running = (): boolean => launch === this.launch && machine.getSnapshot().value === "running";
    for (let next = launch?.peek(); launch && next && running(); next = launch.peek()) {
      if ("error" in next) {
        machine.send({ type: "failed", error: next.error });
        return;
      }
      // After a recovery, generations that were published already are made again, unseen.
      const isNew = next.state.generation > (this.state?.generation ?? -1);
      if (isNew && !gate.open) return;
      launch.take();
      if (isNew) this.publish(next);
      if (next.state.ending) machine.send({ type: "ended" });
      else if (isNew && this.snapshotIsDue(next.state)) void this.takeSnapshot();
      if (running()) launch.advance();
    }
  }

  private publish({ state, events, measureErrors }: GenerationRecord): void {
    // Said at the first, and then whenever their number has doubled.
    const timedOut = Math.clz32(state.timeouts) < Math.clz32(this.state?.timeouts ?? 0);
    this.state = state;
    const stepper = this.gate.pass();
    if (stepper) this.service.pause(this.gate.idle);
    if (timedOut) this.notifyTimeouts(state);
    for (const [name, message] of measureErrors) {
      if (!this.failedMeasures.has(name))
        this.notify(`the measure ${name} failed in generation ${state.generation}: ${message}`);
      this.failedMeasures.add(name);
    }
    for (const event of events) {
      this.emit(event);
      if (event.type === "generation") stepper?.(event);
    }
  }

  private snapshotIsDue({ generation }: RunState): boolean {
    const { checkpoints } = this.config;
    if (checkpoints?.every && generation % checkpoints.every === 0) return true;
    const byClock = this.launch?.deployment.fallible || (checkpoints !== undefined && !checkpoints.every);
    return byClock && performance.now() - this.snapshotAt > SNAPSHOT_EVERY_MS;
  }

  private async takeSnapshot(): Promise<void> {
    const { state, launch } = this;
    this.snapshotAt = performance.now();
    const shards = state && (await launch?.shardsOf(state.generation));
    if (!shards || state.generation < (this.snapshot?.state.generation ?? -1)) return;
    const snapshot = { state, shards };
    this.snapshot = snapshot;
    this.config.checkpoints
      ?.save({
        snapshot,
        probes: await this.checks.probes(),
        evaluated: this.service.cache.saved(),
        seconds: this.seconds(),
      })
      .catch((error) => this.notify(`generation ${state.generation} was not saved: ${messageOf(error)}`));
  }

  private async close(failure?: { readonly error: unknown }): Promise<void> {
    const seconds = this.seconds();
    this.service.cancel();
    await Promise.allSettled([this.launcher.close(), this.config.checkpoints?.idle()]);
    this.actorStates.complete();
    this.gate.close();
    try {
      if (failure) throw failure.error;
      const result = await this.finalResult(seconds);
      this.emit(result);
      this.events.complete();
      this.settle?.resolve(result);
    } catch (error) {
      this.events.error(error);
      this.settle?.reject(error);
    }
  }

  private async finalResult(seconds: number): Promise<Result> {
    const { snapshot, launch } = this;
    const { plan } = this.config;
    const handedIn = snapshot !== undefined && snapshot.state.generation === this.state?.generation;
    // Actors that are stuck cannot finish a generation's measures, though they may have reported a better program.
    const state =
      handedIn || !launch?.bestReport || launch.deployment.local
        ? this.state
        : withBest(plan, this.state, launch.bestReport);
    if (!state) throw this.abortReason;
    // Its data may have changed since the best was found. An abort does not wait to find that out.
    const { awaited, leastMs = 0 } = this.service.local;
    const confirmed = state.ending && state.improvedAt === state.generation && state.front.length === 0;
    if (!confirmed && (state.ending || !(awaited || leastMs > QUICK_SCORING_MS) || state.best !== this.state?.best)) {
      await this.checks.confirm(state, [state.best, ...state.front]);
    }
    // A resumed run has a result however early it is aborted, and no result comes without a start.
    this.announce();
    if (!handedIn) {
      const kept = snapshot ? `that of generation ${snapshot.state.generation}` : "empty";
      this.notify(`the workers did not hand in generation ${state.generation}; the final population is ${kept}`);
    }
    if (state.timeouts > this.timeoutsSaid) this.notifyTimeouts(state);
    return resultOf(plan, state, snapshot, seconds);
  }

  private announce(): void {
    if (this.announced) return;
    this.announced = true;
    const { plan } = this.config;
    const state = this.snapshot?.state;
    const resumed = state && {
      resumedAt: state.generation,
      resumedWith: {
        individuals: state.individuals,
        nodes: state.nodes,
        evaluations: state.evaluations,
        measures: state.measures,
      },
    };
    const settings = summarizeSettings(plan);
    this.emit({ type: "start", format: EVENT_FORMAT, version: VERSION, seed: plan.seed, settings, ...resumed });
  }

  private emit(event: RunEvent): void {
    this.events.next(Object.freeze(event));
  }

  private notify(message: string): void {
    this.emit({ type: "notice", message });
  }

  private notifyTimeouts({ timeouts, generation }: RunState): void {
    this.timeoutsSaid = timeouts;
    this.notify(`${count(timeouts, "program")} timed out up to generation ${generation}, and counted as invalid`);
  }

  private seconds(): number {
    const now = performance.now();
    return (this.config.resumed?.seconds ?? 0) + (now - (this.startedAt ?? now)) / 1000;
  }
}
