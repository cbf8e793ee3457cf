import { Subject } from "rxjs";
import { type Actor, assign, createActor, setup } from "xstate";
import type { GenerationEvent } from "../events.ts";
import type { Inspector } from "../transport/placement.ts";

interface GateContext {
  /** Readers that the run must wait for. */
  readonly holds: number;
  /** Generations that may still pass while the run is paused. */
  readonly steps: number;
}

/** Whether the next generation may be published. While it may not, the supervisor allows the actors no further one. */
export const gateMachine = setup({
  types: {
    context: {} as GateContext,
    events: {} as { type: "pause" | "resume" | "step" | "hold" | "release" | "pass" },
  },
  guards: {
    unheld: ({ context }) => context.holds === 0,
    stepWanted: ({ context }) => context.holds === 0 && context.steps > 0,
  },
  actions: {
    countHolds: assign(({ context }, change: number) => ({ holds: context.holds + change })),
    countSteps: assign(({ context }, change: number) => ({ steps: Math.max(0, context.steps + change) })),
  },
}).createMachine({
  id: "gate",
  context: { holds: 0, steps: 0 },
  on: {
    hold: { actions: { type: "countHolds", params: 1 } },
    release: { actions: { type: "countHolds", params: -1 } },
    step: { target: ".paused", actions: { type: "countSteps", params: 1 } },
  },
  initial: "flowing",
  states: {
    flowing: { on: { pause: "paused", pass: { guard: "unheld", actions: { type: "countSteps", params: -1 } } } },
    paused: { on: { resume: "flowing", pass: { guard: "stepWanted", actions: { type: "countSteps", params: -1 } } } },
  },
});

/** Pausing, stepping and backpressure. */
export class EventGate {
  /** Fires when a generation that was held back may now pass. */
  readonly opened = new Subject<void>();
  private readonly machine: Actor<typeof gateMachine>;
  private readonly steppers: ((event?: GenerationEvent) => void)[] = [];
  private closed = false;

  constructor(inspect?: Inspector) {
    this.machine = createActor(gateMachine, { id: "gate", inspect }).start();
  }

  get paused(): boolean {
    return this.machine.getSnapshot().matches("paused");
  }

  get open(): boolean {
    return this.machine.getSnapshot().can({ type: "pass" });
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
