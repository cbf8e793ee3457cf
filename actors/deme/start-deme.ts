import { auditTime, from, Subject, Subscription, startWith, switchMap } from "rxjs";
import { match, P } from "ts-pattern";
import { createActor } from "xstate";
import { type BriefedCensus, summarizeGenerations } from "../../metrics/observers/observers.ts";
import { EvaluationServer } from "../evaluation/serve.ts";
import { EvaluationService } from "../evaluation/service.ts";
import type { Message } from "../protocol.ts";
import type { Inspector } from "../transport/placement.ts";
import type { TaskQueue } from "../transport/task-queue.ts";
import { SUPERVISOR } from "../transport/transport.ts";
import { type DemeSetting, demeEffects } from "./effects.ts";
import { History } from "./history.ts";
import { demeMachine } from "./machine.ts";
import { sketchOf } from "./sketch.ts";

const STATUS_EVERY_MS = 250;

export interface Host extends Omit<DemeSetting, "service"> {
  /** The supervisor's, in its own process. Any other host has one of its own. */
  readonly service?: EvaluationService;
  readonly tasks: TaskQueue;
  readonly inspect?: Inspector;
}

/** Starts the actors whose partitions are on the host with this number. They wait for the supervisor's `begin`. */
export function startDemes(host: Host, here: number): Subscription {
  const { plan, transport, service = new EvaluationService(plan) } = host;
  const server = new EvaluationServer(plan, service.local, transport);
  const { running } = server;
  if (!host.service) running.add(() => service.cancel());
  for (const [actor, partition] of host.partitions.entries()) {
    if (partition.host === here) running.add(startDeme({ ...host, service }, actor, server));
  }
  return running;
}

/** The machine gets the messages that steer it. Questions about past generations are answered beside it. */
function startDeme(host: Host & DemeSetting, actor: number, server: EvaluationServer): Subscription {
  const { plan, partitions, transport, tasks, inspect } = host;
  const history = new History();
  const briefed = new Subject<BriefedCensus>();
  const watched = new Subject<void>();
  const tell = (message: Message): void => transport.publish(SUPERVISOR, message);
  const input = {
    lastGeneration: plan.generations,
    effects: demeEffects(host, actor, history),
    schedule: { push: tasks.push.bind(tasks), pushFront: tasks.pushFront.bind(tasks) },
  };
  const machine = createActor(demeMachine, { id: partitions[actor].name, input, inspect }).start();

  function receive(message: Message): void {
    match(message)
      .with({ type: "advance" }, { type: "packet" }, { type: "begin" }, (event) => machine.send(event))
      .with({ type: "brief" }, ({ generation, deme, whole }) => {
        const census = history.census(generation);
        if (census) briefed.next({ census, deme, whole });
      })
      .with({ type: "collect" }, ({ generation }) => {
        const shard = history.shard(generation);
        if (shard) tell({ type: "snapshot", actor, generation, shard });
      })
      .with({ type: "inspect" }, ({ generation }) => {
        const census = history.census(generation);
        if (census) tell({ type: "sketch", actor, generation, ...sketchOf(census) });
      })
      .with({ type: "evaluate" }, (request) => server.answer(request))
      .with({ type: "watch" }, () => watched.next())
      .with({ type: P.union("report", "summary", "snapshot", "sketch", "evaluated", "status", "failure") }, () => {})
      .exhaustive();
  }

  const running = new Subscription(() => machine.stop());
  running.add(
    briefed
      .pipe(summarizeGenerations(plan.measureSet))
      .subscribe((found) => tell({ type: "summary", actor, ...found })),
  );
  running.add(
    watched
      .pipe(switchMap(() => from(machine).pipe(auditTime(STATUS_EVERY_MS), startWith(machine.getSnapshot()))))
      .subscribe(({ value, context }) => tell({ type: "status", actor, state: value, generation: context.generation })),
  );
  running.add(transport.messages(actor).subscribe(receive));
  return running;
}
