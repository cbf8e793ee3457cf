import { messageOf } from "../../../core/input-error.ts";
import type { CommandSchedule } from "../../steering/schedule.ts";
import type { Launch, RunContext } from "../launch.ts";
import type { RunState, Snapshot } from "../run-state.ts";

/** The most work that a lost worker or a killed process can cost. */
const SNAPSHOT_EVERY_MS = 3000;

/** Keeps the latest snapshot of a run, to launch from again, and stores it if the run has a checkpoint. */
export class SnapshotKeeper {
  latest?: Snapshot;
  private readonly context: RunContext;
  private readonly schedule: CommandSchedule;
  private readonly seconds: () => number;
  private takenAt = 0;

  constructor(context: RunContext, schedule: CommandSchedule, seconds: () => number) {
    this.context = context;
    this.schedule = schedule;
    this.seconds = seconds;
    this.latest = context.config.resumed?.snapshot;
  }

  /** Starts a launch's actors from the latest snapshot, after which the next is not due for a while. */
  begin(launch: Launch): void {
    this.takenAt = performance.now();
    launch.begin(this.latest);
  }

  isDue({ generation }: RunState, launch: Launch): boolean {
    const { checkpoints, resumed } = this.context.config;
    // Commands that came before the launch, as those of a replay do, must not wait for the clock.
    const isFirst = generation === (resumed?.snapshot?.state.generation ?? -1) + 1;
    if (checkpoints && isFirst && this.schedule.inStepAfter(generation)) return true;
    if (checkpoints?.every && generation % checkpoints.every === 0) return true;
    const byClock = launch.deployment.fallible || (checkpoints !== undefined && !checkpoints.every);
    return byClock && performance.now() - this.takenAt > SNAPSHOT_EVERY_MS;
  }

  /** Before generation 0 is complete, there is only the fitness that has been paid for. */
  async take(state?: RunState, launch?: Launch): Promise<void> {
    this.takenAt = performance.now();
    if (!state) return this.save();
    const shards = await launch?.shardsOf(state.generation);
    if (!shards || state.generation < (this.latest?.state.generation ?? -1)) return;
    this.latest = { state, shards };
    await this.save(this.latest);
  }

  /** Actors that have just been launched answer no questions, but the snapshot that they began from does. */
  of(state?: RunState): Snapshot | undefined {
    return this.latest?.state.generation === state?.generation ? this.latest : undefined;
  }

  /** Stores what has come since the last generation: commands, and the fitness of programs for the next. */
  saveNow(state?: RunState, launch?: Launch): Promise<void> {
    const snapshot = this.of(state);
    return snapshot ? this.save(snapshot) : this.take(state, launch);
  }

  /** One generation of slow fitness may last for hours. */
  saveIfLate(state?: RunState, launch?: Launch): void {
    const { checkpoints } = this.context.config;
    if (!checkpoints || checkpoints.every || performance.now() - this.takenAt <= SNAPSHOT_EVERY_MS) return;
    this.takenAt = performance.now();
    void this.saveNow(state, launch);
  }

  private async save(snapshot?: Snapshot): Promise<void> {
    const { checks, service, notify } = this.context;
    this.context.config.checkpoints
      ?.save({
        snapshot,
        probes: await checks.probes(),
        evaluated: service.cache.saved(),
        commands: this.schedule.all,
        seconds: this.seconds(),
      })
      .catch((error) => notify(`generation ${snapshot?.state.generation ?? 0} was not saved: ${messageOf(error)}`));
  }
}
