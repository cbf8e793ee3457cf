import { setTimeout as sleep } from "node:timers/promises";
import { distinct, firstValueFrom, fromEvent, interval, map, merge, ReplaySubject, Subscription, skip } from "rxjs";
import type { Plan } from "../../actors/experiment/plan.ts";
import type { SerializedExperiment } from "../../actors/experiment/serialization.ts";
import { linkedTransport } from "../../actors/transport/linked-transport.ts";
import { partitionsOf } from "../../actors/transport/partitions.ts";
import type { Deployment } from "../../actors/transport/placement.ts";
import { TaskQueue } from "../../actors/transport/task-queue.ts";
import { SUPERVISOR } from "../../actors/transport/transport.ts";
import { InputError } from "../../core/input-error.ts";
import { createStream, deleteStream } from "./deployment-stream.ts";
import { Loss } from "./loss.ts";
import { mailLink } from "./mail-link.ts";
import { Mailbox } from "./mailbox.ts";
import { answerPulses, PULSE_MS, whenGone } from "./pulse.ts";
import type { Roster } from "./roster.ts";
import type { Server } from "./server.ts";
import { type Hire, newId, type Presence, resignationSchema, subjects } from "./wire.ts";

/** Pulses that a worker may miss. Its threads do the evolving, so a long generation costs it none. */
const PATIENCE = 7;
/** About half a second of work, which hides the round trips of a generation and the envelopes' lingering. */
const RUN_AHEAD = { individuals: 200_000, least: 3, most: 512 };
const CLEAN_UP_MS = 1000;

export interface Staffing {
  readonly server: Server;
  readonly roster: Roster;
  readonly plan: Plan;
  /** The worker of each host. */
  readonly workers: readonly Presence[];
  /** By worker, how often it was given up for its silence. One that comes back was only slow, and gets longer. */
  readonly silences: Map<string, number>;
}

/** A deployment on workers. Its stream and subjects are its own, so a worker that wakes from a stall talks to nobody. */
export class NatsDeployment implements Deployment {
  readonly partitions: Deployment["partitions"];
  readonly hosts: readonly string[];
  readonly transport: Deployment["transport"];
  readonly runAhead: number;
  readonly fallible = true;
  readonly losses: Deployment["losses"];
  /** Closed on dismissal. */
  readonly running = new Subscription();
  private readonly id = newId();
  private readonly staffing: Staffing;
  private readonly mailbox: Mailbox;
  private readonly trouble = new ReplaySubject<Error>(1);
  private streamCreated?: Promise<void>;
  private dismissal?: Promise<void>;

  constructor(staffing: Staffing) {
    const { server, roster, plan, workers } = staffing;
    const tasks = new TaskQueue();
    this.staffing = staffing;
    this.mailbox = new Mailbox(server, this.id, SUPERVISOR);
    this.partitions = partitionsOf(plan, workers.length);
    this.hosts = workers.map(({ id, name }, host) => {
      const thread = host - workers.findIndex((other) => other.id === id);
      return thread === 0 && workers[host + 1]?.id !== id ? name : `${name}, thread ${thread + 1}`;
    });
    const hosts = this.partitions.map(({ host }) => host);
    this.transport = linkedTransport(tasks, mailLink(this.mailbox), { here: SUPERVISOR, hosts });
    const ahead = Math.round(RUN_AHEAD.individuals / plan.population);
    this.runAhead = Math.min(Math.max(ahead, RUN_AHEAD.least), RUN_AHEAD.most);
    this.losses = this.trouble.pipe(map((error) => (error instanceof Loss ? error.message : raise(error))));
    this.running.add(this.mailbox.broken.subscribe((error) => this.report(error)));
    for (const worker of workers) this.running.add(roster.book(worker));
    this.running.add(() => {
      tasks.close();
      this.mailbox.close();
    });
  }

  /** Resolves once the actors are waiting on their hosts. Rejects with a `Loss` if it is worth another try. */
  async assemble(serialized: SerializedExperiment, signal: AbortSignal): Promise<void> {
    const ready = this.mailbox.received("ready").pipe(
      distinct(({ host }) => host),
      skip(this.hosts.length - 1),
    );
    const aborted = fromEvent(signal, "abort").pipe(map(() => raise(signal.reason)));
    const outcome = firstValueFrom(merge(ready, aborted, this.trouble.pipe(map(raise))));
    this.hireAll(serialized).catch((error) => this.report(error));
    await outcome;
  }

  dismiss(): Promise<void> {
    this.dismissal ??= this.cleanUp();
    return this.dismissal;
  }

  private async hireAll(serialized: SerializedExperiment): Promise<void> {
    const { id, running, mailbox } = this;
    const { server, workers } = this.staffing;
    running.add(answerPulses(server, subjects.pulse(id, SUPERVISOR)));
    running.add(
      server.notes(subjects.resignation(id), resignationSchema).subscribe(({ note: { host, kind, reason } }) => {
        const worker = workers[host];
        if (!worker) return;
        if (kind === "loss") this.lose(worker, reason);
        else this.report(new (kind === "input" ? InputError : Error)(`the worker ${worker.name} ${reason}`));
      }),
    );
    this.streamCreated = createStream(server, id);
    await this.streamCreated;
    if (running.closed) return;
    mailbox.send([...workers.keys()], { type: "serialized", serialized });
    // An empty envelope now and then shows that the stream is still there, even while every host waits.
    running.add(
      interval(4 * PULSE_MS).subscribe(() => mailbox.send([SUPERVISOR], { type: "envelopes", envelopes: [] })),
    );
    await Promise.all([mailbox.open(), ...workers.map((worker, host) => this.hire(worker, host))]);
  }

  private async hire(worker: Presence, here: number): Promise<void> {
    const { server, roster, workers, silences } = this.staffing;
    const wasSilent = silences.get(worker.id) ?? 0;
    const patience = PATIENCE * (1 + wasSilent);
    const giveUp = (answer: string): void => {
      if (answer === "silent") silences.set(worker.id, wasSilent + 1);
      this.lose(worker, answer === "silent" ? "has stopped answering" : "is gone");
    };
    const hire: Hire = { client: roster.client, deployment: this.id, here, hostCount: workers.length };
    const answer = await server.ask(subjects.hire(worker.id), patience * PULSE_MS, hire);
    if (answer !== "answered") giveUp(answer);
    else this.running.add(whenGone(server, subjects.pulse(this.id, here), patience).subscribe(giveUp));
  }

  private lose(worker: Presence, reason: string): void {
    if (this.running.closed) return;
    this.staffing.roster.strikeOff(worker);
    this.report(new Loss(`the worker ${worker.name} ${reason}`));
  }

  /** Only the first trouble counts: the rest follows from it. */
  private report(error: Error): void {
    this.trouble.next(error);
    this.trouble.complete();
  }

  private async cleanUp(): Promise<void> {
    const { server } = this.staffing;
    this.running.unsubscribe();
    this.report(new Error("the connection to NATS is closed"));
    server.tell(subjects.dismissal(this.id), { dismissed: true });
    const remove = (): Promise<void> => deleteStream(server, this.id);
    await Promise.race([this.streamCreated?.then(remove, remove), sleep(CLEAN_UP_MS, undefined, { ref: false })]);
  }
}

function raise(error: unknown): never {
  throw error;
}
