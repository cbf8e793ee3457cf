import { setup } from "xstate";

export type Step = "seed" | "restore" | "evaluate" | "exchange" | "breed";

interface Life {
  /** Starts a step. The worker answers with the event that says how it ended. */
  readonly perform: (step: Step) => void;
}

export type DemeEvent =
  | { type: "begin"; restoring: boolean }
  | { type: "bred" }
  /** The generation has its fitness, and there are migrants or border cells to trade. */
  | { type: "trading" }
  /** The generation is complete. `granted` says whether the supervisor already allows the next. */
  | { type: "completed"; last: boolean; granted: boolean }
  | { type: "granted" }
  | { type: "threw" };

const perform = (step: Step) => ({ type: "perform", params: step }) as const;
const completed = [
  { guard: "wasLast", target: "done" },
  { guard: "mayGoOn", target: "breeding" },
  { target: "paused" },
] as const;

/** The life of a deme, or of one block of a grid. */
export const demeMachine = setup({
  types: { context: {} as Life, input: {} as Life, events: {} as DemeEvent },
  actions: { perform: ({ context }, step: Step) => context.perform(step) },
  guards: {
    wasLast: ({ event }) => event.type === "completed" && event.last,
    mayGoOn: ({ event }) => event.type === "completed" && event.granted,
  },
}).createMachine({
  id: "deme",
  context: ({ input }) => input,
  on: { threw: ".failed" },
  initial: "idle",
  states: {
    idle: { on: { begin: [{ guard: ({ event }) => event.restoring, target: "restoring" }, { target: "seeding" }] } },
    seeding: { entry: perform("seed"), on: { bred: "evaluating" } },
    restoring: { entry: perform("restore"), on: { completed } },
    evaluating: { entry: perform("evaluate"), on: { trading: "exchanging", completed } },
    exchanging: { entry: perform("exchange"), on: { completed } },
    paused: { on: { granted: "breeding" } },
    breeding: { entry: perform("breed"), on: { bred: "evaluating" } },
    done: { type: "final" },
    failed: { type: "final" },
  },
});
