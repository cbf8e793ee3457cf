import { Subject } from "rxjs";
import { type Actor, createActor } from "xstate";
import type { GenerationEvent } from "../events.ts";
import type { Inspector } from "../transport/placement.ts";

import { gateMachine } from "./gate-machine.ts";

/** Pausing, stepping and backpressure. */
export class EventGate {
  /** Fires when a generation that was held back may now pass. */
  readonly opened = new Subject<void>();
  private readonly machine: Actor<typeof gateMachine>;
  private readonly steppers: ((event?: GenerationEvent) => void)[] = [];
  private closed = false;
  private passable = true;
  private pausedMs = 0;
  private pausedSince: number | undefined;

  constructor(inspect?: Inspector) {
    this.machine = createActor(gateMachine, { id: "gate", inspect }).start();
    this.machine.subscribe((snapshot) => {
      this.passable = snapshot.can({ type: "pass" });
      const now = performance.now();
      this.pausedMs += now - (this.pausedSince ?? now);
      this.pausedSince = this.paused ? now : undefined;
    });
  }

  get pausedSeconds(): number {
    return (this.pausedMs + (this.pausedSince === undefined ? 0 : performance.now() - this.pausedSince)) / 1000;
  }

  /** In milliseconds, by a clock that stands still while the run is paused. */
  get now(): number {
    return (this.pausedSince ?? performance.now()) - this.pausedMs;
  }

  get paused(): boolean {
    return this.machine.getSnapshot().matches("paused");
  }

  /** Whether nobody wants another generation for now. */
  get idle(): boolean {
    return this.paused && this.steppers.length === 0;
  }

  get open(): boolean {
    return this.passable;
  }

  /** Lets one generation through, and gives whoever stepped to it. */
  pass(): ((event: GenerationEvent) => void) | undefined {
    if (this.steppers.length > 0) this.machine.send({ type: "pass" });
    return this.steppers.shift();
  }

  send(type: "pause" | "resume" | "step" | "hold" | "release"): void {
    this.machine.send({ type });
    // Later, so that no event is delivered inside a caller's `resume()` or `step()`.
    queueMicrotask(() => this.opened.next());
  }

  step(): Promise<GenerationEvent | undefined> {
    if (this.closed) return Promise.resolve(undefined);
    this.send("step");
    return new Promise((resolve) => this.steppers.push(resolve));
  }

  close(): void {
    this.closed = true;
    for (const stepper of this.steppers.splice(0)) stepper();
  }
}
