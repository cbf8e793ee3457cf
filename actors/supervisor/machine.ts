import { assign, fromPromise, setup } from "xstate";
import type { Deployment } from "../transport/placement.ts";

/** What the supervisor's states do. */
export interface Duties {
  open(): Promise<void>;
  /** Lets the last deployment go and finds another, waiting for as long as that takes. */
  recruit(signal: AbortSignal): Promise<Deployment>;
  /** Starts the deployment's actors from the last snapshot. */
  launch(deployment: Deployment): void;
  halt(): void;
  snapshot(): Promise<void>;
  /** How long an aborted run waits for its last snapshot, in milliseconds. */
  patience(): number;
  close(failure?: { readonly error: unknown }): Promise<void>;
}

export type SupervisorEvent =
  | { type: "ended" }
  | { type: "lost" }
  | { type: "move"; deployment: Deployment }
  | { type: "abort" }
  | { type: "failed"; error: unknown };

interface Supervision {
  readonly duties: Duties;
  readonly successor?: Deployment;
  readonly failure?: { readonly error: unknown };
}

const input = ({ context }: { context: Supervision }): Supervision => context;
const fail = { target: "#supervisor.closing", actions: "remember" } as const;

const handOver = {
  target: "running",
  actions: { type: "launch", params: ({ context }: { context: Supervision }) => context.successor },
} as const;

/** The life of a run. Moving to other hosts, recovering and resuming are one thing: a launch from a snapshot. */
export const supervisorMachine = setup({
  types: { context: {} as Supervision, input: {} as Duties, events: {} as SupervisorEvent },
  actors: {
    open: fromPromise<void, Supervision>(({ input }) => input.duties.open()),
    recruit: fromPromise<Deployment, Supervision>(({ input, signal }) => input.duties.recruit(signal)),
    snapshot: fromPromise<void, Supervision>(({ input }) => input.duties.snapshot()),
    close: fromPromise<void, Supervision>(({ input }) => input.duties.close(input.failure)),
  },
  actions: {
    launch: ({ context }, deployment: Deployment | undefined) => deployment && context.duties.launch(deployment),
    halt: ({ context }) => context.duties.halt(),
    remember: assign(({ event }) => ({ failure: { error: "error" in event ? event.error : undefined } })),
  },
  delays: { patience: ({ context }) => context.duties.patience() },
}).createMachine({
  id: "supervisor",
  context: ({ input }) => ({ duties: input }),
  initial: "opening",
  states: {
    opening: {
      invoke: { src: "open", input, onDone: "placing", onError: fail },
      on: { abort: "closing" },
    },
    placing: {
      invoke: {
        src: "recruit",
        input,
        onDone: { target: "running", actions: { type: "launch", params: ({ event }) => event.output } },
        onError: fail,
      },
      on: { abort: "closing" },
    },
    running: {
      exit: "halt",
      on: {
        ended: "collecting",
        lost: "placing",
        move: { target: "moving", actions: assign(({ event }) => ({ successor: event.deployment })) },
        abort: "aborting",
        failed: fail,
      },
    },
    moving: {
      invoke: {
        src: "snapshot",
        input,
        onDone: handOver,
      },
      on: { lost: handOver, abort: "aborting", failed: fail },
    },
    collecting: {
      invoke: { src: "snapshot", input, onDone: "closing" },
      on: { lost: "placing", abort: "aborting", failed: fail },
    },
    aborting: {
      invoke: { src: "snapshot", input, onDone: "closing" },
      after: { patience: "closing" },
      on: { lost: "closing", failed: "closing" },
    },
    closing: { invoke: { src: "close", input, onDone: "done" } },
    done: { type: "final" },
  },
});
