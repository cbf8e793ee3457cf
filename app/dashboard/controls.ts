import { finalize } from "rxjs";
import type { Run } from "../../actors/run.ts";
import { InputError } from "../../core/input-error.ts";
import { numberBetween } from "../../core/parts/options.ts";

export const paceSchema = numberBetween(0.01, 1000).optional();

export type Control =
  | { readonly type: "pause" | "step" | "resume" | "stop" }
  /** The most generations a second, or no limit. */
  | { readonly type: "pace"; readonly rate?: number };

export interface ControlState {
  /** Whether there is a run to control. */
  readonly controllable: boolean;
  readonly paused: boolean;
  /** The most generations a second. */
  readonly pace?: number;
}

/** The page's buttons. They act on all the runs that are going on, and the pace also holds for later ones. */
export class Controls {
  /** Whether Stop has been pressed. */
  stopped = false;
  state: ControlState;
  private readonly runs = new Set<Run>();
  /** Runs without a generation yet, which an abort would leave with no result, and whether each is to stop. */
  private readonly starting = new Map<Run, boolean>();
  private readonly waits = new Set<() => void>();
  private readonly changed: (state: ControlState) => void;
  private pace?: number;
  private pausesNewRuns: boolean;

  constructor({ paused, pace }: Omit<ControlState, "controllable">, changed: (state: ControlState) => void) {
    this.pausesNewRuns = paused;
    this.pace = pace;
    this.changed = changed;
    this.state = { controllable: false, paused: false, pace };
    changed(this.state);
  }

  add(run: Run): void {
    this.runs.add(run);
    this.starting.set(run, false);
    // One step, so that there is a generation 0 to look at.
    if (this.pausesNewRuns) void run.step();
    const forget = (): void => {
      this.runs.delete(run);
      this.starting.delete(run);
      if (this.runs.size === 0) this.endWaits();
      this.report();
    };
    run.generations$.pipe(finalize(forget)).subscribe(() => this.passed(run));
    // The program may pause the run itself.
    run.actorStates$.subscribe(() => this.report());
    this.report();
  }

  /** Throws an `InputError` if the control is refused. */
  apply(control: Control): void {
    if (control.type === "pace") this.setPace(control.rate);
    else this[control.type]();
  }

  private pause(): void {
    this.command(true, (run) => run.pause());
  }

  private step(): void {
    this.command(true, (run) => void run.step());
  }

  private resume(): void {
    this.command(false, (run) => run.resume());
  }

  private stop(): void {
    this.stopped = true;
    for (const run of this.starting.keys()) this.starting.set(run, true);
    this.command(false, (run) => (this.starting.has(run) ? run.resume() : run.abort()));
  }

  private setPace(pace: number | undefined): void {
    const { error } = paceSchema.safeParse(pace);
    if (error) throw new InputError(`The rate ${error.issues[0].message}.`);
    this.pace = pace;
    this.command(this.pausesNewRuns, () => {});
  }

  /** Lets the runs go on by themselves, since nobody will be able to press a button. */
  release(): void {
    this.pace = undefined;
    this.command(false, (run) => this.pausesNewRuns && run.resume());
  }

  private command(pausesNewRuns: boolean, act: (run: Run) => void): void {
    for (const run of this.runs) act(run);
    this.pausesNewRuns = pausesNewRuns;
    this.endWaits();
    this.report();
  }

  private passed(run: Run): void {
    if (this.starting.get(run)) run.abort();
    this.starting.delete(run);
    this.report();
    if (this.pace === undefined || run.paused) return;
    const release = run.hold();
    const endWait = (): void => {
      clearTimeout(timer);
      this.waits.delete(endWait);
      release();
    };
    const timer = setTimeout(endWait, 1000 / this.pace);
    this.waits.add(endWait);
  }

  private endWaits(): void {
    for (const endWait of this.waits) endWait();
  }

  private report(): void {
    const { runs, pace, state } = this;
    const controllable = runs.size > 0;
    const paused = controllable && [...runs].every((run) => run.paused);
    if (state.controllable === controllable && state.paused === paused && state.pace === pace) return;
    this.state = { controllable, paused, pace };
    this.changed(this.state);
  }
}
