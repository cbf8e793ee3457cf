// Apart from EventGate, so that the public types do not hold the type of a machine, which differs between versions of xstate.
import { assign, setup } from "xstate";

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
