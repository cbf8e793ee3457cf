import { assign, setup } from "xstate";

export type Step = "seed" | "restore" | "evaluate" | "exchange" | "breed";

interface Life {
  /** Starts a step. The worker answers with `finished` or `threw`. */
  readonly perform: (step: Step) => void;
  readonly lastGeneration: number;
  readonly generation: number;
  /** The last generation that the supervisor allows so far. */
  readonly through: number;
}

export type DemeEvent =
  | { type: "begin"; through: number; restoredAt?: number }
  | { type: "advance"; through: number }
  | { type: "finished" }
  | { type: "threw" };

const perform = (step: Step) => ({ type: "perform", params: step }) as const;
const afterGeneration = [
  { guard: "isLast", target: "done" },
  { guard: "mayBreed", target: "breeding" },
  { target: "paused" },
] as const;

/** The life of a deme, or of one block of a grid. */
export const demeMachine = setup({
  types: { context: {} as Life, input: {} as Pick<Life, "perform" | "lastGeneration">, events: {} as DemeEvent },
  actions: {
    perform: ({ context }, step: Step) => context.perform(step),
    allow: assign(({ context, event }) => ({
      through: Math.max(context.through, "through" in event ? event.through : 0),
    })),
    turnTo: assign((_, generation: number) => ({ generation })),
  },
  guards: {
    isLast: ({ context }) => context.generation >= context.lastGeneration,
    mayBreed: ({ context }) => context.generation < context.through,
  },
}).createMachine({
  id: "deme",
  context: ({ input }) => ({ ...input, generation: 0, through: 0 }),
  on: { advance: { actions: "allow" }, threw: ".failed" },
  initial: "idle",
  states: {
    idle: {
      on: {
        begin: [
          { guard: ({ event }) => event.restoredAt === undefined, actions: "allow", target: "seeding" },
          { actions: ["allow", { type: "turnTo", params: ({ event }) => event.restoredAt ?? 0 }], target: "restoring" },
        ],
      },
    },
    seeding: { entry: perform("seed"), on: { finished: "evaluating" } },
    restoring: { entry: perform("restore"), on: { finished: afterGeneration } },
    evaluating: { entry: perform("evaluate"), on: { finished: "exchanging" } },
    exchanging: { entry: perform("exchange"), on: { finished: afterGeneration } },
    paused: {
      on: {
        advance: {
          guard: ({ context, event }) => context.generation < event.through,
          actions: "allow",
          target: "breeding",
        },
      },
    },
    breeding: {
      entry: [{ type: "turnTo", params: ({ context }) => context.generation + 1 }, perform("breed")],
      on: { finished: "evaluating" },
    },
    done: { type: "final" },
    failed: { type: "final" },
  },
});
