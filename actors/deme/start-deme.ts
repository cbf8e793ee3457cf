import { auditTime, from, map, Subject, Subscription, startWith, switchMap } from "rxjs";
import { match, P } from "ts-pattern";
import { createActor } from "xstate";
import type { Offspring } from "../../core/population/breeding.ts";
import { type BriefedCensus, summarizeGenerations } from "../../metrics/observers/observers.ts";
import type { Plan } from "../experiment/plan.ts";
import { failureOf } from "../failure.ts";
import type { Message, MessageOf, Packet } from "../protocol.ts";
import type { Partition } from "../transport/partitions.ts";
import type { TaskQueue } from "../transport/task-queue.ts";
import { SUPERVISOR, type Transport } from "../transport/transport.ts";
import { Inbox } from "./exchange.ts";
import { Habitat } from "./habitat.ts";
import { demeMachine, type Step } from "./machine.ts";
import { sketchOf } from "./sketch.ts";

const STATUS_EVERY_MS = 250;

export interface Hosting {
  readonly plan: Plan;
  readonly partitions: readonly Partition[];
  readonly transport: Transport;
  readonly tasks: TaskQueue;
}

/** Starts the actors whose partitions are on this host. They wait for the supervisor's `begin`. */
export function startDemes(hosting: Hosting, host: number): Subscription {
  const running = new Subscription();
  for (const [actor, partition] of hosting.partitions.entries())
    if (partition.host === host) running.add(startDeme(hosting, actor));
  return running;
}

/** Joins one machine to its work, its observer and the transport. */
function startDeme({ plan, partitions, transport, tasks }: Hosting, actor: number): Subscription {
  const inbox = new Inbox();
  const briefed = new Subject<BriefedCensus>();
  const watched = new Subject<void>();
  const machine = createActor(demeMachine, { input: { perform } });
  const tell = (message: Message): void => transport.publish(SUPERVISOR, message);
  const post = (packets: readonly Packet[]): void => {
    for (const packet of packets) transport.publish(packet.to, packet);
  };
  let habitat: Habitat | undefined;
  let origin: MessageOf<"begin">["from"];
  let offspring: Offspring;
  let generation = 0;
  /** The last generation that the supervisor allows so far. */
  let through = 0;

  const steps: Record<Step, (habitat: Habitat) => void> = {
    seed(habitat) {
      offspring = habitat.seed();
      machine.send({ type: "bred" });
    },
    restore(habitat) {
      if (origin) post(habitat.restore(origin));
      origin = undefined;
      complete();
    },
    evaluate(habitat) {
      habitat.evaluate(offspring);
      const offered = habitat.offer();
      post(offered);
      if (offered.length > 0 || !conclude(habitat)) machine.send({ type: "trading" });
    },
    exchange: conclude,
    breed(habitat) {
      offspring = habitat.breed(++generation);
      machine.send({ type: "bred" });
    },
  };

  /** Says whether it could. It is tried again at each packet, until none is missing. */
  function conclude(habitat: Habitat): boolean {
    const report = habitat.conclude(inbox);
    if (!report) return false;
    tell(report);
    complete();
    return true;
  }

  function complete(): void {
    machine.send({ type: "completed", last: generation >= plan.generations, granted: generation < through });
  }

  function attempt(work: (habitat: Habitat) => void): void {
    try {
      habitat ??= new Habitat(plan, partitions, actor);
      work(habitat);
    } catch (error) {
      tell(failureOf(error, actor, generation));
      machine.send({ type: "threw" });
    }
  }

  // Steps run outside the machine's own transitions. A generation's first is a task of its own, so that messages
  // and other actors get their turn; the rest follow at once, while the forest is still in the cache.
  function perform(step: Step): void {
    const task = (): void => attempt(steps[step]);
    if (step === "evaluate" || step === "exchange") tasks.pushFront(task);
    else tasks.push(task);
  }

  function receive(message: Message): void {
    const life = machine.getSnapshot();
    match(message)
      .with({ type: "advance" }, (advance) => {
        habitat?.forgetBefore(advance.keep);
        through = Math.max(through, advance.through);
        if (life.value === "paused" && generation < through) machine.send({ type: "granted" });
      })
      .with({ type: "packet" }, (packet) => {
        inbox.add(packet);
        if (life.value === "exchanging") attempt(conclude);
      })
      .with({ type: "brief" }, ({ generation, deme, whole }) => {
        const census = habitat?.census(generation);
        if (census) briefed.next({ census, deme, whole });
      })
      .with({ type: "collect" }, ({ generation }) => {
        const shard = habitat?.shard(generation);
        if (shard) tell({ type: "snapshot", actor, generation, shard });
      })
      .with({ type: "inspect" }, ({ generation }) => {
        const census = habitat?.census(generation);
        if (census) tell({ type: "sketch", actor, generation, ...sketchOf(census) });
      })
      .with({ type: "watch" }, () => watched.next())
      .with({ type: "begin" }, (begin) => {
        if (life.value !== "idle") return;
        origin = begin.from;
        generation = origin?.generation ?? 0;
        through = Math.max(through, begin.through);
        machine.send({ type: "begin", restoring: origin !== undefined });
      })
      .with({ type: P.union("report", "summary", "snapshot", "sketch", "status", "failure") }, () => {})
      .exhaustive();
  }

  machine.start();
  const running = new Subscription(() => machine.stop());
  running.add(
    briefed
      .pipe(summarizeGenerations(plan.measureSet))
      .subscribe((found) => tell({ type: "summary", actor, ...found })),
  );
  const statuses = watched.pipe(
    switchMap(() => from(machine).pipe(auditTime(STATUS_EVERY_MS), startWith(machine.getSnapshot()))),
    map(({ value }) => ({ state: value, generation })),
  );
  running.add(statuses.subscribe((status) => tell({ type: "status", actor, ...status })));
  running.add(transport.messages(actor).subscribe(receive));
  return running;
}
