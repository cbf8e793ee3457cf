import { assign, fromPromise, setup } from "xstate";

/** What the supervisor does in each of its states. */
export interface SupervisorEffects {
  open(): Promise<void>;
  /** Lets the last deployment go and gets another ready, waiting for as long as that takes. */
  place(signal: AbortSignal): Promise<void>;
  /** Starts the deployment that is ready from the last snapshot, in place of the present one. */
  launch(): void;
  snapshot(): Promise<void>;
  /** How long an aborted run waits for its last snapshot, in milliseconds. */
  snapshotTimeout(): number;
  close(failure?: { readonly error: unknown }): Promise<void>;
}

interface SupervisorContext {
  readonly effects: SupervisorEffects;
  readonly failure?: { readonly error: unknown };
}

type SupervisorEvent = { type: "ended" | "lost" | "move" | "rewind" | "abort" } | { type: "failed"; error: unknown };

const input = ({ context }: { context: SupervisorContext }): SupervisorContext => context;
const fail = { target: "closing", actions: "remember" } as const;

/** The life of a run. Moving to other hosts, recovering and resuming are one thing: a launch from a snapshot. */
export const supervisorMachine = setup({
  types: { context: {} as SupervisorContext, input: {} as SupervisorEffects, events: {} as SupervisorEvent },
  actors: {
    open: fromPromise<void, SupervisorContext>(({ input }) => input.effects.open()),
    place: fromPromise<void, SupervisorContext>(({ input, signal }) => input.effects.place(signal)),
    snapshot: fromPromise<void, SupervisorContext>(({ input }) => input.effects.snapshot()),
    close: fromPromise<void, SupervisorContext>(({ input }) => input.effects.close(input.failure)),
  },
  actions: {
    launch: ({ context }) => context.effects.launch(),
    remember: assign(({ event }) => ({ failure: { error: "error" in event ? event.error : undefined } })),
  },
  delays: { timeout: ({ context }) => context.effects.snapshotTimeout() },
}).createMachine({
  id: "supervisor",
  context: ({ input }) => ({ effects: input }),
  initial: "opening",
  states: {
    opening: { invoke: { src: "open", input, onDone: "placing", onError: fail }, on: { abort: "closing" } },
    placing: {
      invoke: { src: "place", input, onDone: "running", onError: fail },
      on: { abort: "closing", failed: fail },
    },
    running: {
      entry: "launch",
      on: {
        ended: "collecting",
        lost: "placing",
        move: "moving",
        rewind: "rewinding",
        abort: "aborting",
        failed: fail,
      },
    },
    moving: {
      invoke: { src: "snapshot", input, onDone: "running" },
      on: { lost: "running", abort: "aborting", failed: fail },
    },
    // The actors have run ahead of a command, and start again from the generation before it.
    rewinding: {
      invoke: { src: "snapshot", input, onDone: "placing" },
      on: { lost: "placing", abort: "aborting", failed: fail },
    },
    collecting: {
      invoke: { src: "snapshot", input, onDone: "closing" },
      on: { lost: "placing", abort: "aborting", failed: fail },
    },
    aborting: {
      invoke: { src: "snapshot", input, onDone: "closing" },
      after: { timeout: "closing" },
      on: { lost: "closing", failed: "closing" },
    },
    closing: { tags: "over", invoke: { src: "close", input, onDone: "done" } },
    done: { tags: "over" },
  },
});
