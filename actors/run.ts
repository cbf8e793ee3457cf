import { defer, filter, type Observable, type Subscription } from "rxjs";
import type { Problem } from "../core/problem.ts";
import type { Ending, GenerationEvent, Result, RunEvent } from "./events.ts";
import { ShieldedObservable } from "./shielded-observable.ts";
import type { Command } from "./steering/commands.ts";
import type { CommandOutcome } from "./steering/schedule.ts";
import type { Supervisor } from "./supervisor/supervisor.ts";
import type { ActorState, DemeView } from "./supervisor/views.ts";

/** A run under way. Its streams are hot: whoever subscribes straight away misses nothing. */
export class Run<Name extends string = string> implements AsyncIterable<GenerationEvent<Name>> {
  /** Every event, from `start` to `result`. */
  readonly events$: Observable<RunEvent<Name>>;
  readonly generations$: Observable<GenerationEvent<Name>>;
  /** Each actor's lifecycle state, at once and then a few times a second while it changes. */
  readonly actorStates$: Observable<ActorState>;
  /** Fires as the run is aborted, which is the last chance to `inspect` it. */
  readonly aborts$: Observable<void>;
  readonly problem: Problem;
  /** Rejects if the run fails, or is aborted before its generation 0. */
  readonly result: Promise<Result<Name>>;
  private readonly supervisor: Supervisor;

  constructor(supervisor: Supervisor) {
    this.supervisor = supervisor;
    this.result = supervisor.result;
    // A failure that a subscriber has handled is no unhandled rejection.
    this.events$ = new ShieldedObservable(supervisor.publisher.events, () => void this.result.catch(() => {}));
    this.generations$ = this.events$.pipe(filter((event) => event.type === "generation"));
    const actorStates = defer(() => {
      supervisor.watchActors();
      return supervisor.actorStates;
    });
    this.actorStates$ = new ShieldedObservable(actorStates, () => {});
    this.aborts$ = new ShieldedObservable(supervisor.aborts, () => {});
    this.problem = supervisor.config.plan.problem;
  }

  get paused(): boolean {
    return this.supervisor.gate.paused;
  }

  /** How long it has been paused in all. */
  get pausedSeconds(): number {
    return this.supervisor.gate.pausedSeconds;
  }

  /** How the run ends, from the moment that its last generation is published. An abort is not foreseen. */
  get ending(): Ending | undefined {
    return this.supervisor.ending;
  }

  /** No further generation is published until `resume` or `step`. */
  pause(): void {
    this.supervisor.pause();
  }

  resume(): void {
    this.supervisor.gate.send("resume");
  }

  /** Publishes exactly one more generation, then pauses. Gives nothing if the run ends first. */
  step(): Promise<GenerationEvent<Name> | undefined> {
    return this.supervisor.gate.step();
  }

  /** Ends the run at the last generation published. `result` then has the best so far. */
  abort(reason: unknown = new DOMException("the run was aborted before its first generation", "AbortError")): void {
    this.supervisor.abort(reason);
  }

  /**
   * Every deme, individual by individual, in the last generation published: call it from that generation's subscriber
   * to get that one. Gives nothing before the first generation, while the run recovers from a loss, or after the end.
   */
  inspect({ programs = false }: { readonly programs?: boolean } = {}): Promise<DemeView[] | undefined> {
    return this.supervisor.views(programs);
  }

  /**
   * Changes the run from its next generation on. A bad command gets a notice, and the run goes on. It never throws, and
   * needs no `this`, so any pipeline can end in it.
   */
  readonly send = (command: Command): CommandOutcome => this.supervisor.send(command);

  /** Backpressure for a reader that must lose nothing: the run waits until the function returned is called. */
  hold(): () => void {
    const { gate } = this.supervisor;
    let held = true;
    gate.send("hold");
    return () => {
      if (held) gate.send("release");
      held = false;
    };
  }

  /** The generations from now on. The run waits for the loop's body, and goes on alone if the loop is left. */
  [Symbol.asyncIterator](): AsyncIterator<GenerationEvent<Name>> {
    let release = (): void => {};
    let subscription: Subscription;
    const source: UnderlyingDefaultSource<GenerationEvent<Name>> = {
      start: (stream) => {
        subscription = this.generations$.subscribe({
          next: (event) => {
            release = this.hold();
            stream.enqueue(event);
          },
          error: (error) => stream.error(error),
          complete: () => stream.close(),
        });
      },
      pull: () => release(),
      cancel: () => {
        subscription.unsubscribe();
        release();
      },
    };
    const reader = new ReadableStream(source, { highWaterMark: 0 }).getReader();
    const left = (): IteratorReturnResult<undefined> => ({ done: true, value: undefined });
    // Whoever leaves the loop is not told of a failure that came meanwhile.
    return { next: () => reader.read(), return: () => reader.cancel().then(left, left) };
  }
}
