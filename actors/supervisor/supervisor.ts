import { firstValueFrom, merge, Subject, timer } from "rxjs";
import { type Actor, createActor } from "xstate";
import { InputError } from "../../core/input-error.ts";
import { EvaluationService } from "../evaluation/service.ts";
import type { Ending, Result } from "../events.ts";
import { causeOf } from "../steering/apply.ts";
import { refusalOf } from "../steering/react.ts";
import { BY_HAND, type CommandOutcome, CommandSchedule } from "../steering/schedule.ts";
import type { Placement } from "../transport/placement.ts";
import { TaskQueue } from "../transport/task-queue.ts";
import { EventGate } from "./event-gate.ts";
import type { GenerationRecord } from "./generation/merge-generations.ts";
import { checkNext, stoppedBy } from "./generation/steer.ts";
import type { Launch, RunContext } from "./launch.ts";
import { Launcher } from "./launcher.ts";
import { supervisorMachine } from "./machine.ts";
import { ProblemChecks } from "./problem-checks.ts";
import { Publisher } from "./publisher.ts";
import { finish } from "./result/finish.ts";
import type { RunConfig } from "./run-config.ts";
import type { RunState } from "./run-state.ts";
import { checkSnapshot } from "./snapshot/check-snapshot.ts";
import { SnapshotKeeper } from "./snapshot/keeper.ts";
import { type ActorState, type DemeView, viewsOfSnapshot } from "./views.ts";

/** An actor that has not answered in this long, nor in the time of this many generations, is stuck or gone. */
const SNAPSHOT_TIMEOUT = { ms: 3000, generations: 3 };
/** For calls that ignore their signal, so that they overlap neither the last checks nor the caller's next run. */
const LAST_CALLS_MS = 2000;

/** Sees a run through: launches its actors, publishes their generations, and gives the result. */
export class Supervisor {
  readonly publisher: Publisher;
  readonly actorStates = new Subject<ActorState>();
  readonly aborts = new Subject<void>();
  readonly gate: EventGate;
  readonly result: Promise<Result>;
  readonly config: RunConfig;
  private readonly machine: Actor<typeof supervisorMachine>;
  private readonly context: RunContext;
  private readonly launcher: Launcher;
  private readonly schedule: CommandSchedule;
  private readonly snapshots: SnapshotKeeper;
  private settle?: { resolve(result: Result): void; reject(error: unknown): void };
  /** The run as of the last generation published. */
  private state?: RunState;
  private launch?: Launch;
  private successor?: Launch;
  /** A launch whose actors may have made a generation without its commands. */
  private outrun?: Launch;
  /** By the wall clock, and by the gate's, which stands still in a pause. */
  private startedAt?: { readonly wall: number; readonly unpaused: number };
  private watched = false;
  private abortReason: unknown;

  constructor(config: RunConfig) {
    const { plan, resumed, inspect } = config;
    this.config = config;
    this.state = resumed?.snapshot?.state;
    this.publisher = new Publisher(plan, this.state);
    this.schedule = new CommandSchedule(resumed?.commands ?? config.replay ?? []);
    if (this.state?.pending.length) this.schedule.expect(this.state.generation + 1);
    const service = new EvaluationService(plan, resumed?.evaluated);
    const checks = new ProblemChecks(plan, service, resumed?.probes);
    this.context = { config, plan, service, checks, notify: (message) => this.publisher.notify(message) };
    this.snapshots = new SnapshotKeeper(this.context, this.schedule, () => this.seconds("unpaused"));
    service.scored.subscribe(() => this.running && this.snapshots.saveIfLate(this.state, this.launch));
    this.launcher = new Launcher(this.context, {
      poolChanged: (pool) => this.publisher.pooled(pool),
      failed: (error) => this.machine.send({ type: "failed", error }),
    });
    this.gate = new EventGate(inspect);
    this.gate.opened.subscribe(() => {
      this.context.service.pause(this.gate.idle);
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
        snapshot: () => this.snapshots.take(this.state, this.launch),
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

  /** Without handling the run's failure, which is its caller's to hear of. */
  atEnd(release: () => void): void {
    this.publisher.events.subscribe({ complete: release, error: release });
  }

  abort(reason: unknown): void {
    this.abortReason ??= reason;
    this.aborts.next();
    if (this.machine.getSnapshot().hasTag("over")) void this.context.service.cancel();
    this.machine.send({ type: "abort" });
  }

  /** Stamps a command with the next generation that it can still reach. */
  send(given: unknown): CommandOutcome {
    const { state, launch, schedule, config } = this;
    const published = state?.generation ?? -1;
    const begun = launch && launch !== this.outrun && schedule.inStepAfter(published) ? launch.granted : published;
    try {
      if (state?.ending || this.abortReason || this.machine.getSnapshot().hasTag("over"))
        throw new InputError("the run has ended");
      const command = config.plan.codec.dataOf(given);
      const generation = command.type === "stop" ? Math.max(published, 0) : Math.max(begun, published, 0) + 1;
      checkNext(config.plan, state, schedule.changesIn(generation), { generation, command, source: BY_HAND });
      schedule.add({ generation, command, source: BY_HAND });
      if (command.type !== "stop") this.expectCommands(generation);
      if (config.checkpoints && this.startedAt !== undefined) void this.snapshots.saveNow(state, launch);
      queueMicrotask(() => this.publishReady());
      return { generation };
    } catch (error) {
      this.publisher.notify(refusalOf(BY_HAND, causeOf(error)));
      return { refused: causeOf(error) };
    }
  }

  /** Gets other hosts ready while the run goes on, then hands over to them. If that fails, the run stays where it is. */
  async moveTo(placement: Placement): Promise<void> {
    const launch = await this.launcher.tryPlace(placement, this.state);
    if (!launch) return;
    if (!this.machine.getSnapshot().can({ type: "move" })) return this.launcher.stop(launch);
    this.successor = launch;
    this.machine.send({ type: "move" });
  }

  async views(withPrograms: boolean): Promise<DemeView[] | undefined> {
    const { state, machine, config } = this;
    const live = state && (await this.launch?.viewsOf(state.generation, withPrograms));
    if (live || this.startedAt === undefined || machine.getSnapshot().hasTag("over")) return live;
    const snapshot = this.snapshots.of(state);
    return snapshot && viewsOfSnapshot(config.plan, snapshot, withPrograms);
  }

  /** Has every actor tell its state now, and as it changes. */
  watchActors(): void {
    this.watched = true;
    this.launch?.watch();
  }

  pause(): void {
    this.gate.send("pause");
    this.context.service.pause(this.gate.idle);
    if (this.watched) this.watchActors();
  }

  private async open(): Promise<void> {
    const { plan, resumed, ready, checkpoints } = this.config;
    if (resumed) {
      if (resumed.snapshot) checkSnapshot(plan, resumed.snapshot);
      await this.context.checks.verifyResumed(resumed);
    }
    await ready?.();
    if (checkpoints) await this.context.checks.probes();
    if (!this.machine.getSnapshot().matches("opening")) return;
    await checkpoints?.open();
    this.publisher.start();
  }

  private async place(signal: AbortSignal): Promise<void> {
    this.launcher.stop(this.launch);
    this.launch = undefined;
    this.successor = await this.launcher.place(signal, this.state);
  }

  private launchSuccessor(): void {
    const { machine, gate, snapshots } = this;
    const launch = this.successor as Launch;
    this.launcher.stop(this.launch);
    this.launch = launch;
    this.startedAt ??= { wall: performance.now(), unpaused: gate.now };
    launch.news.subscribe(() => this.publishReady());
    launch.statuses.subscribe(({ actor, state, generation }) =>
      this.actorStates.next({ actor, state: state === "paused" && !gate.paused ? "waiting" : state, generation }),
    );
    snapshots.begin(launch);
    this.publisher.placed(launch.deployment);
    const watching = launch.deployment.losses.subscribe({
      next: (loss) => {
        const origin = snapshots.latest ? `generation ${snapshots.latest.state.generation}` : "the start";
        this.publisher.notify(`${loss}; going back to ${origin}`);
        machine.send({ type: "lost" });
      },
      error: (error) => machine.send({ type: "failed", error }),
    });
    launch.running.add(watching);
    if (this.watched) launch.watch();
    // Once the machine has settled in its state.
    queueMicrotask(() => this.publishReady());
  }

  private get running(): boolean {
    return this.machine.getSnapshot().value === "running";
  }

  /** Publishes the generations that are ready and may pass, and lets the actors go on after each. */
  private publishReady(): void {
    const { launch, gate } = this;
    while (launch && launch === this.launch && this.running && this.proceed(launch)) {
      const next = launch.peek();
      if (!next) return;
      // After a recovery, generations that were published already are made again, unseen.
      const isNew = launch.taken === (this.state?.generation ?? -1);
      // A failure waits too, as a command or an abort may yet keep the run from that generation.
      if (isNew && !gate.open) return;
      try {
        if ("error" in next) throw next.error;
        const record = launch.take();
        if (isNew) this.publish(launch, record);
      } catch (error) {
        this.machine.send({ type: "failed", error });
      }
    }
  }

  private publish(launch: Launch, record: GenerationRecord): void {
    const { generation, pending, ending } = record.state;
    this.state = record.state;
    if (pending.length > 0 && !ending) this.expectCommands(generation + 1);
    const stepper = this.gate.pass();
    if (stepper) this.context.service.pause(this.gate.idle);
    this.publisher.generation(record, stepper);
    this.schedule.forgetBefore(
      launch.deployment.fallible ? (this.snapshots.latest?.state.generation ?? 0) : generation,
    );
    if (!ending && this.snapshots.isDue(record.state, launch)) void this.snapshots.take(record.state, launch);
    // As a command, so that a replay of the log ends where the clock ended this run.
    const { seconds } = this.config.plan.experiment;
    if (seconds && !ending && !this.abortReason && this.seconds("unpaused") >= seconds)
      this.send({ type: "stop", reason: "seconds" });
  }

  /** Ends the run, takes it back for a command, or lets its actors go on. Says whether it is still running. */
  private proceed(launch: Launch): boolean {
    const { schedule, machine } = this;
    const caughtUp = launch.taken === (this.state?.generation ?? -1);
    const stop = caughtUp && !this.state?.ending ? schedule.stopIn(launch.taken) : undefined;
    if (stop && this.state) {
      this.state = stoppedBy(this.state, stop);
      this.publisher.emit({ type: "command", ...stop });
    }
    if (caughtUp && this.state?.ending) machine.send({ type: "ended" });
    else if (this.outrun === launch) machine.send({ type: "rewind" });
    else if (!schedule.inStepAfter(launch.taken)) launch.advance();
    // While a run waits for its user, a command can still reach the next generation.
    else if (!caughtUp || this.gate.open) launch.advance(schedule.changesIn(launch.taken + 1));
    return this.running;
  }

  private expectCommands(generation: number): void {
    this.schedule.expect(generation);
    if (this.launch && this.launch.granted >= generation) this.outrun = this.launch;
  }

  private async close(failure?: { readonly error: unknown }): Promise<void> {
    const seconds = this.seconds("wall");
    const callsEnded = this.context.service.cancel();
    const waits = !failure && !this.abortReason;
    await Promise.allSettled([
      this.launcher.close(),
      this.config.checkpoints?.idle(),
      waits && firstValueFrom(merge(callsEnded, timer(LAST_CALLS_MS), this.aborts)),
    ]);
    this.actorStates.complete();
    this.gate.close();
    try {
      if (failure) throw failure.error;
      const { state, result } = await finish({
        ...this.context,
        published: this.state,
        snapshot: this.snapshots.latest,
        bestReport: this.launch?.deployment.local ? undefined : this.launch?.bestReport,
        seconds,
        aborts: this.aborts,
        abortReason: () => this.abortReason,
      });
      this.publisher.finish(state, result);
      this.settle?.resolve(result);
    } catch (error) {
      this.publisher.events.error(error);
      this.settle?.reject(error);
    }
  }

  private seconds(clock: "wall" | "unpaused"): number {
    const now = clock === "wall" ? performance.now() : this.gate.now;
    return (this.config.resumed?.seconds ?? 0) + Math.max(0, now - (this.startedAt?.[clock] ?? now)) / 1000;
  }
}
