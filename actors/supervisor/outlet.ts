import { Subject } from "rxjs";
import type { GenerationEvent, RunEvent } from "../events.ts";
import type { MessageOf } from "../protocol.ts";
import type { Chapter } from "./chronicle.ts";
import type { RunState } from "./ledger.ts";
import type { ActorState } from "./views.ts";

/**
 * Where a run's events leave it, each generation once. While the outlet is shut, the actors get no leave to go on,
 * so pausing, stepping and backpressure are all the same thing.
 */
export class Outlet {
  readonly events = new Subject<RunEvent>();
  readonly actorStates = new Subject<ActorState>();
  /** Fires when a generation that was held back may now pass. */
  readonly opened = new Subject<void>();
  /** Of the last generation that was published. */
  state?: RunState;
  paused = false;
  private closed = false;
  private holds = 0;
  private readonly steps: ((event?: GenerationEvent) => void)[] = [];
  private readonly failedMeasures = new Set<string>();

  constructor(state?: RunState) {
    this.state = state;
  }

  /** A generation that is being made again after a recovery always passes, unseen. */
  admits(generation: number): boolean {
    return this.hasPublished(generation) || (this.holds === 0 && (!this.paused || this.steps.length > 0));
  }

  publish({ state, events, measureErrors }: Chapter): void {
    if (this.hasPublished(state.generation)) return;
    this.state = state;
    const stepped = this.steps.shift();
    for (const [name, message] of measureErrors) {
      if (this.failedMeasures.has(name)) continue;
      this.failedMeasures.add(name);
      this.notify(`the measure ${name} failed in generation ${state.generation}: ${message}`);
    }
    for (const event of events) {
      this.emit(event);
      if (event.type === "generation") stepped?.(event);
    }
  }

  emit(event: RunEvent): void {
    this.events.next(Object.freeze(event));
  }

  notify(message: string): void {
    this.emit({ type: "notice", message });
  }

  showStatus({ actor, state, generation }: MessageOf<"status">): void {
    this.actorStates.next({ actor, state: state === "paused" && !this.paused ? "waiting" : state, generation });
  }

  pause(): void {
    this.paused = true;
  }

  resume(): void {
    this.paused = false;
    this.open();
  }

  step(): Promise<GenerationEvent | undefined> {
    if (this.closed) return Promise.resolve(undefined);
    this.paused = true;
    this.open();
    return new Promise((resolve) => this.steps.push(resolve));
  }

  hold(): () => void {
    let held = true;
    this.holds++;
    return () => {
      if (held && --this.holds === 0) this.open();
      held = false;
    };
  }

  close(failure?: { readonly error: unknown }): void {
    this.closed = true;
    this.actorStates.complete();
    for (const stepped of this.steps.splice(0)) stepped();
    if (failure) this.events.error(failure.error);
    else this.events.complete();
  }

  private hasPublished(generation: number): boolean {
    return generation <= (this.state?.generation ?? -1);
  }

  // Later, so that no event is delivered inside a caller's `resume()` or `step()`.
  private open(): void {
    queueMicrotask(() => this.opened.next());
  }
}
