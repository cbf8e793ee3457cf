import { finalize, type Observable } from "rxjs";
import { z } from "zod";
import type { Run } from "../../actors/run.ts";
import { InputError } from "../../core/input-error.ts";
import { natural, numberBetween, parseOptions } from "../../core/parts/options.ts";
import { logOf } from "../../sinks/log/log.ts";
import type { LogEvent } from "../../sinks/log/log-event.ts";

export const paceSchema = numberBetween(0.01, 1000).optional();

const deme = natural.optional();
/** The commands that a page may send. They hold numbers and programs' text, and never name a part. */
const handCommand = z.discriminatedUnion(
  "type",
  [
    z.strictObject({ type: z.enum(["restart", "reset"]), deme }),
    z.strictObject({
      type: z.literal("set"),
      deme,
      options: z.strictObject({ crossoverRate: z.number(), mutationRate: z.number() }).partial(),
    }),
    z.strictObject({ type: z.literal("inject"), deme, programs: z.array(z.string()) }),
  ],
  { error: "must be one of restart, reset, set and inject" },
);

export type HandCommand = z.input<typeof handCommand>;

export type Control =
  | { readonly type: "pause" | "step" | "resume" | "stop" }
  /** The most generations a second, or no limit. */
  | { readonly type: "pace"; readonly rate?: number }
  /** Without the number of a run, it goes to the latest. */
  | { readonly type: "command"; readonly run?: number; readonly command: HandCommand };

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
  private readonly runs = new Map<Run, number>();
  /** Runs without a generation yet, which an abort would leave with no result, and whether each is to stop. */
  private readonly starting = new Map<Run, boolean>();
  private readonly waits = new Set<() => void>();
  private readonly changed: (state: ControlState) => void;
  private pace?: number;
  private pausesNewRuns: boolean;
  private watched = 0;

  constructor({ paused, pace }: Omit<ControlState, "controllable">, changed: (state: ControlState) => void) {
    this.pausesNewRuns = paused;
    this.pace = pace;
    this.changed = changed;
    this.state = { controllable: false, paused: false, pace };
    changed(this.state);
  }

  /** Takes a run that has just been started in hand, and gives its log, with details, which `show` gets too. */
  watch(run: Run, show: (event: LogEvent) => void, number = this.watched++): Observable<LogEvent> {
    const log = logOf(run, { number, details: true });
    log.subscribe(show);
    this.runs.set(run, number);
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
    return log;
  }

  /** Throws an `InputError` if the control is refused. */
  apply(control: Control): void {
    if (control.type === "pace") this.setPace(control.rate);
    else if (control.type === "command") this.steer(control.run, control.command);
    else if (control.type === "pause") this.toAll(true, (run) => run.pause());
    else if (control.type === "step") this.toAll(true, (run) => void run.step());
    else if (control.type === "resume") this.toAll(false, (run) => run.resume());
    else this.stop();
  }

  private steer(number: number | undefined, command: HandCommand): void {
    const checked = parseOptions("command", handCommand, command);
    const [run] = [...this.runs].findLast(([, own]) => number === undefined || own === number) ?? [];
    const outcome = run?.send(checked) ?? { refused: "the run has ended" };
    if ("refused" in outcome) throw new InputError(outcome.refused);
  }

  private stop(): void {
    this.stopped = true;
    for (const run of this.starting.keys()) this.starting.set(run, true);
    this.toAll(false, (run) => (this.starting.has(run) ? run.resume() : run.abort()));
  }

  private setPace(pace: number | undefined): void {
    const { error } = paceSchema.safeParse(pace);
    if (error) throw new InputError(`The rate ${error.issues[0].message}.`);
    this.pace = pace;
    this.toAll(this.pausesNewRuns, () => {});
  }

  /** Lets the runs go on by themselves, since nobody will be able to press a button. */
  release(): void {
    this.pace = undefined;
    this.toAll(false, (run) => this.pausesNewRuns && run.resume());
  }

  private toAll(pausesNewRuns: boolean, act: (run: Run) => void): void {
    for (const run of this.runs.keys()) act(run);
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
    const paused = controllable && [...runs.keys()].every((run) => run.paused);
    if (state.controllable === controllable && state.paused === paused && state.pace === pace) return;
    this.state = { controllable, paused, pace };
    this.changed(this.state);
  }
}
