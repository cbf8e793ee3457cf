import { type AnyActorRef, assertEvent, assign, setup } from "xstate";
import { type Awaitable, andThen, isThenable } from "../../core/awaitable.ts";
import type { Directive, MessageOf, Origin, Packet } from "../protocol.ts";
import type { TaskQueue } from "../transport/task-queue.ts";

/** What a deme does in each of its states. */
export interface DemeEffects {
  seed(): void;
  restore(origin: Origin): Awaitable<void>;
  breed(generation: number, directive?: Directive): Awaitable<void>;
  /** Gives the offspring their fitness, then sends migrants or border cells. */
  evaluate(): Awaitable<void>;
  store(packet: Packet): void;
  /** Takes in the packets that the deme is owed, and reports. False while one is missing. */
  conclude(): Awaitable<boolean>;
  forgetBefore(generation: number): void;
  /** Once the machine has stopped. */
  close(): void;
  fail(error: unknown, generation: number): void;
}

interface DemeInput {
  readonly lastGeneration: number;
  readonly effects: DemeEffects;
  readonly schedule: Pick<TaskQueue, "push" | "pushFront">;
}

interface DemeContext extends DemeInput {
  readonly generation: number;
  /** The last generation that the supervisor allows so far. */
  readonly through: number;
  /** What commands do in the latest generation that has any. The supervisor allows none after it until it is made. */
  readonly directive?: Directive;
}

/** One actor's part of its host's `advance`. */
type Advance = Omit<MessageOf<"advance">, "directives"> & { readonly directive?: Directive };
type Outcome = { type: "bred" } | { type: "evaluated" } | { type: "concluded" } | { type: "threw"; error: unknown };
type Step = (context: DemeContext) => Awaitable<Outcome | undefined>;

/**
 * Runs a step outside the machine's transitions, and sends the machine how it ended. A generation's first step waits
 * behind messages and other actors; the rest follow at once, while the forest is still in the processor's cache.
 */
function start(
  { context, self }: { context: DemeContext; self: AnyActorRef },
  when: "push" | "pushFront",
  step: Step,
): void {
  const sendLater = (outcome?: Outcome): void => context.schedule.push(() => outcome && self.send(outcome));
  context.schedule[when](() => {
    try {
      const outcome = step(context);
      if (isThenable(outcome)) outcome.then(sendLater, (error) => sendLater({ type: "threw", error }));
      else if (outcome) self.send(outcome);
    } catch (error) {
      self.send({ type: "threw", error });
    }
  });
}

const seed: Step = ({ effects }) => {
  effects.seed();
  return { type: "bred" };
};

const breed: Step = ({ effects, generation, directive }) =>
  andThen(effects.breed(generation, directive?.generation === generation ? directive : undefined), () => ({
    type: "bred",
  }));

const exchange: Step = ({ effects }) =>
  andThen(effects.conclude(), (done) => (done ? { type: "concluded" } : undefined));

// In most generations no packet is owed, and passing through `exchanging` would cost an event for nothing.
const evaluate: Step = (context) => {
  const evaluation = context.effects.evaluate();
  if (evaluation) return evaluation.then(() => ({ type: "evaluated" }));
  return andThen(exchange(context), (outcome) => outcome ?? { type: "evaluated" });
};

const concluded = [
  { guard: "wasLast", target: "done" },
  { guard: "mayGoOn", target: "breeding" },
  { target: "paused" },
] as const;

/** The life of a deme, or of one block of a grid. The supervisor's and other demes' messages are its events. */
export const demeMachine = setup({
  types: {
    context: {} as DemeContext,
    input: {} as DemeInput,
    events: {} as MessageOf<"begin" | "packet"> | Advance | Outcome,
  },
  actions: {
    allow: assign(({ context, event }) => {
      assertEvent(event, "advance");
      return event.through > context.through ? { through: event.through, directive: event.directive } : {};
    }),
    forget: ({ context, event }) => event.type === "advance" && context.effects.forgetBefore(event.keep),
    store: ({ context }, packet: Packet) => context.effects.store(packet),
    exchange: (actor) => start(actor, "pushFront", exchange),
  },
  guards: {
    hasSnapshot: ({ event }) => event.type === "begin" && event.from !== undefined,
    wasLast: ({ context }) => context.generation >= context.lastGeneration,
    allowsMore: ({ context, event }) => event.type === "advance" && context.generation < event.through,
    mayGoOn: ({ context }) => context.generation < context.through,
  },
}).createMachine({
  id: "deme",
  context: ({ input }) => ({ ...input, generation: 0, through: 0 }),
  on: {
    advance: { actions: ["allow", "forget"] },
    packet: { actions: { type: "store", params: ({ event }) => event } },
    threw: {
      target: ".failed",
      actions: ({ context, event }) => context.effects.fail(event.error, context.generation),
    },
  },
  initial: "idle",
  states: {
    idle: {
      on: {
        begin: [
          {
            guard: "hasSnapshot",
            target: "restoring",
            actions: [
              assign(({ event }) => ({ generation: event.from?.generation })),
              ({ event: { from }, ...actor }) =>
                start(actor, "push", ({ effects }) =>
                  andThen(effects.restore(from as Origin), () => ({ type: "concluded" })),
                ),
            ],
          },
          { target: "seeding" },
        ],
      },
    },
    seeding: { entry: (actor) => start(actor, "push", seed), on: { bred: "evaluating" } },
    restoring: { on: { concluded } },
    evaluating: { entry: (actor) => start(actor, "pushFront", evaluate), on: { evaluated: "exchanging", concluded } },
    exchanging: {
      entry: "exchange",
      on: { packet: { actions: [{ type: "store", params: ({ event }) => event }, "exchange"] }, concluded },
    },
    paused: { on: { advance: { guard: "allowsMore", target: "breeding", actions: ["allow", "forget"] } } },
    breeding: {
      entry: [
        assign(({ context }) => ({ generation: context.generation + 1 })),
        (actor) => start(actor, "push", breed),
      ],
      on: { bred: "evaluating" },
    },
    // Not final: messages may still come, and the deme's last generations are still asked about.
    done: {},
    failed: {},
  },
});
