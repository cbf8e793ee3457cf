import { auditTime, from, Subject, type Subscription, startWith, switchMap } from "rxjs";
import { match, P } from "ts-pattern";
import { type Actor, createActor } from "xstate";
import { EvaluationServer } from "../evaluation/serve.ts";
import { EvaluationService } from "../evaluation/service.ts";
import type { Message } from "../protocol.ts";
import { actorsByHost } from "../transport/partitions.ts";
import type { Inspector } from "../transport/placement.ts";
import type { TaskQueue } from "../transport/task-queue.ts";
import { SUPERVISOR } from "../transport/transport.ts";
import { type DemeSetting, demeEffects } from "./effects.ts";
import { History } from "./history.ts";
import { HostObserver } from "./host-observer.ts";
import { demeMachine } from "./machine.ts";
import { sketchOf } from "./sketch.ts";

const STATUS_EVERY_MS = 250;
const FOR_THE_SUPERVISOR = {
  type: P.union("report", "reports", "readings", "snapshot", "sketch", "evaluated", "status", "failure"),
};

export interface Host extends Omit<DemeSetting, "service"> {
  /** The supervisor's, in its own process. Any other host has one of its own. */
  readonly service?: EvaluationService;
  readonly tasks: TaskQueue;
  readonly inspect?: Inspector;
}

interface Deme {
  readonly machine: Actor<typeof demeMachine>;
  readonly history: History;
  /** Fires when the supervisor asks for its states. */
  readonly watched: Subject<void>;
}

/**
 * Starts the actors whose partitions are on the host with this number. They wait for the supervisor's `begin`.
 * Their machines get the messages that steer them. Questions about past generations are answered beside them.
 */
export function startDemes(host: Host, here: number): Subscription {
  const { plan, partitions, transport, tasks, inspect, service = new EvaluationService(plan) } = host;
  const server = new EvaluationServer(plan, service.local, transport);
  const { running } = server;
  if (!host.service) running.add(() => service.cancel());
  const hosts = actorsByHost(partitions);
  const sender = hosts.findIndex(([first]) => partitions[first].host === here);
  if (sender < 0) return running;
  const actors = hosts[sender];
  const observer: HostObserver = new HostObserver({
    plan,
    transport,
    tasks,
    hosts,
    sender,
    censusOf: (actor, generation) => demes[actor - actors[0]].history.census(generation),
  });
  const tell = (message: Message): void => transport.publish(SUPERVISOR, message);
  const demes = actors.map(startDeme);

  function startDeme(actor: number): Deme {
    const history = new History();
    const watched = new Subject<void>();
    const input = {
      lastGeneration: plan.generations,
      effects: demeEffects({ ...host, service }, actor, history, observer),
      schedule: { push: tasks.push.bind(tasks), pushFront: tasks.pushFront.bind(tasks) },
    };
    const machine = createActor(demeMachine, { id: partitions[actor].name, input, inspect }).start();
    const deme = { machine, history, watched };
    running.add(() => machine.stop());
    running.add(input.effects.close);
    running.add(
      watched
        .pipe(switchMap(() => from(machine).pipe(auditTime(STATUS_EVERY_MS), startWith(machine.getSnapshot()))))
        .subscribe(({ value, context }) =>
          tell({ type: "status", actor, state: value, generation: context.generation }),
        ),
    );
    running.add(transport.messages(actor).subscribe((message) => receive(actor, deme, message)));
    return deme;
  }

  function receive(actor: number, { machine, history, watched }: Deme, message: Message): void {
    match(message)
      .with({ type: "advance" }, ({ type, through, keep, directives }) => {
        observer.forgetBefore(keep);
        for (const [place, deme] of demes.entries())
          deme.machine.send({ type, through, keep, directive: directives?.[place] });
      })
      .with({ type: "brief" }, (briefing) => observer.brief(briefing))
      .with({ type: "packet" }, { type: "begin" }, (event) => machine.send(event))
      .with({ type: "summary" }, (summary) => observer.merge(summary))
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
      .with(FOR_THE_SUPERVISOR, () => {})
      .exhaustive();
  }

  return running;
}
