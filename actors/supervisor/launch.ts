import { firstValueFrom, fromEvent, merge, Subject, Subscription, takeUntil } from "rxjs";
import { blockOf } from "../../core/population/torus.ts";
import { HostLost } from "../evaluation/dispatcher.ts";
import { RemoteHost } from "../evaluation/remote-host.ts";
import type { Plan } from "../experiment/plan.ts";
import { errorOf } from "../failure.ts";
import type { Message, MessageOf, Origin, Shard } from "../protocol.ts";
import type { StampedCommand } from "../steering/schedule.ts";
import { actorsByHost, type Partition } from "../transport/partitions.ts";
import type { Deployment } from "../transport/placement.ts";
import { SUPERVISOR } from "../transport/transport.ts";
import { type GenerationRecord, mergeGenerations } from "./generation/merge-generations.ts";
import type { Settling } from "./generation/settle.ts";
import { type Steer, steered, steerOf } from "./generation/steer.ts";
import type { RunConfig } from "./run-config.ts";
import type { Report, RunState, Snapshot } from "./run-state.ts";
import { Collector } from "./snapshot/collector.ts";
import { type DemeView, viewsOf } from "./views.ts";

/** What the supervisor shares with all who work for it. */
export interface RunContext extends Omit<Settling, "hostOf"> {
  readonly config: RunConfig;
  notify(message: string): void;
}

interface Failure {
  readonly generation: number;
  readonly error: unknown;
}

/** The supervisor's side of one deployment: a queue of merged generations, whose actors stay a bounded way ahead. */
export class Launch {
  readonly deployment: Deployment;
  /** Fires when `peek` may have something new. */
  readonly news = new Subject<void>();
  readonly statuses = new Subject<MessageOf<"status">>();
  /** Closed by `stop`. */
  readonly running = new Subscription();
  /** The last generation that the actors may make so far. */
  granted = -1;
  /** The longest that a generation has been waited for, in milliseconds. */
  longestWait = 0;
  /** The one with the fittest program, published or not. */
  bestReport?: Report;
  private readonly context: RunContext;
  private readonly actorsByHost: readonly (readonly number[])[];
  private readonly inbox = new Subject<Message>();
  private readonly queue: GenerationRecord[] = [];
  private readonly shards: Collector<Shard>;
  private readonly sketches: Collector<MessageOf<"sketch">>;
  /** The generation that the actors started from. */
  private origin = -1;
  /** As of the last generation taken off the queue, which after a recovery may be one that was published long ago. */
  private reached?: RunState;
  private steer?: Steer;
  private lastAdvance?: string;
  private takenAt = 0;
  private failure?: Failure;

  constructor(context: RunContext, deployment: Deployment) {
    const { partitions, transport } = deployment;
    this.context = context;
    this.deployment = deployment;
    this.actorsByHost = actorsByHost(partitions);
    this.shards = new Collector(partitions.length, (generation) => this.broadcast({ type: "collect", generation }));
    this.sketches = new Collector(partitions.length, (generation) => this.broadcast({ type: "inspect", generation }));
    this.running.add(transport.messages(SUPERVISOR).subscribe((message) => this.receive(message)));
  }

  /** Rejects if a host has another problem. False if one was lost meanwhile. */
  async verifyHosts(signal: AbortSignal, state?: RunState): Promise<boolean> {
    const { hosts, partitions, transport, losses, local } = this.deployment;
    if (local) return true;
    const remotes = this.actorsByHost.map(([actor]) => {
      const { host } = partitions[actor];
      return { name: hosts[host], host: new RemoteHost({ process: hosts[host], transport, actor, inbox: this.inbox }) };
    });
    const verified = Promise.all(remotes.map(({ host, name }) => this.context.checks.verifyHost(host, name, state)));
    try {
      const outcome = merge(verified, losses).pipe(takeUntil(fromEvent(signal, "abort")));
      return Array.isArray(await firstValueFrom(outcome, { defaultValue: undefined }));
    } finally {
      for (const { host } of remotes) host.ended.next(new HostLost());
    }
  }

  /** Starts the actors from a snapshot, or else by seeding. */
  begin(snapshot?: Snapshot): void {
    const { context, inbox } = this;
    const { partitions, transport, hosts, local } = this.deployment;
    this.origin = snapshot?.state.generation ?? -1;
    this.reached = snapshot?.state;
    this.granted = Math.max(this.origin, 0);
    this.takenAt = performance.now();
    const hostOf = (actor: number): string | undefined => (local ? undefined : hosts[partitions[actor].host]);
    const records = mergeGenerations({ ...context, hostOf, partitions, transport, inbox, origin: snapshot?.state });
    this.running.add(
      records.subscribe({
        next: (record) => {
          this.longestWait = Math.max(this.longestWait, performance.now() - this.takenAt);
          this.queue.push(record);
          this.news.next();
        },
        error: (error) => this.fail({ generation: this.taken + this.queue.length + 1, error }),
      }),
    );
    for (const [actor, partition] of partitions.entries()) {
      const from = snapshot && originOf(context.plan, snapshot, partition);
      transport.publish(actor, { type: "begin", from });
    }
  }

  /** The next generation, or why there will be none. An actor that is ahead may fail in one that is never reached. */
  peek(): GenerationRecord | Failure | undefined {
    return this.queue[0] ?? (this.failure && this.failure.generation <= this.taken + 1 ? this.failure : undefined);
  }

  get taken(): number {
    return this.reached?.generation ?? -1;
  }

  /** Controllers see a generation only now, so they never see one that the run does not reach. */
  take(): GenerationRecord {
    const record = steered(this.context.plan, this.queue.splice(0, 1)[0], this.reached, this.steer);
    this.reached = record.state;
    this.steer = undefined;
    this.takenAt = performance.now();
    return record;
  }

  /**
   * Lets the actors go on, and forget the generations that nobody can ask about any more.
   * @param commands If given, they make only the next generation, with the controllers' commands and then these.
   */
  advance(commands?: readonly StampedCommand[]): void {
    const { reached, taken } = this;
    const { plan } = this.context;
    const { partitions, transport, runAhead } = this.deployment;
    const due = reached && this.granted === taken ? [...reached.pending, ...(commands ?? [])] : [];
    if (reached && due.length > 0) this.steer = steerOf(plan, reached, due);
    const through = Math.max(this.granted, taken + (commands ? 1 : runAhead));
    const keep = Math.max(0, Math.min(taken, ...this.shards.generations, ...this.sketches.generations));
    if (this.lastAdvance === `${through} ${keep}`) return;
    this.lastAdvance = `${through} ${keep}`;
    this.granted = through;
    const directions = this.steer?.directions;
    for (const actors of this.actorsByHost) {
      const directives = directions && actors.map((actor) => directions.directiveFor(partitions[actor].deme));
      transport.publish(actors[0], { type: "advance", through: Math.min(through, plan.generations), keep, directives });
    }
  }

  /** Every actor's state in a generation, if that is the last one taken: they hold it however far ahead they are. */
  async shardsOf(generation: number): Promise<Shard[] | undefined> {
    return this.holds(generation) ? this.shards.collect(generation) : undefined;
  }

  async viewsOf(generation: number, withPrograms: boolean): Promise<DemeView[] | undefined> {
    if (!this.holds(generation)) return undefined;
    const [sketches, shards] = await Promise.all([
      this.sketches.collect(generation),
      withPrograms ? this.shards.collect(generation) : undefined,
    ]);
    return sketches && viewsOf(this.context.plan, this.deployment.partitions, sketches, shards);
  }

  watch(): void {
    this.broadcast({ type: "watch" });
  }

  /** Never rejects, and may be called again. */
  stop(): Promise<void> {
    this.running.unsubscribe();
    this.shards.abandon();
    this.sketches.abandon();
    return this.deployment.dismiss();
  }

  /** Until a generation has been taken, the actors may not yet hold the one that they start from. */
  private holds(generation: number): boolean {
    return generation === this.taken && generation > this.origin;
  }

  private receive(message: Message): void {
    if (message.type === "report" && message.record && !(this.bestReport && this.bestReport.best <= message.best)) {
      this.bestReport = message;
    }
    if (message.type === "snapshot") this.shards.add(message.generation, message.actor, message.shard);
    else if (message.type === "sketch") this.sketches.add(message.generation, message.actor, message);
    else if (message.type === "status") this.statuses.next(message);
    else if (message.type === "failure") {
      const name = this.deployment.partitions[message.actor]?.name ?? "an actor";
      this.fail({ generation: message.generation, error: errorOf(message, name) });
    } else this.inbox.next(message);
  }

  private fail(failure: Failure): void {
    if (!this.failure || failure.generation < this.failure.generation) this.failure = failure;
    this.news.next();
  }

  private broadcast(message: Message): void {
    const { partitions, transport } = this.deployment;
    for (let actor = 0; actor < partitions.length; actor++) transport.publish(actor, message);
  }
}

/** What one actor needs of a snapshot: the shards that hold its individuals and, on a grid, its border. */
function originOf(plan: Plan, { state, shards }: Snapshot, { deme, first, size }: Partition): Origin {
  const { grid } = plan.demes[deme];
  const cells = grid ? blockOf(grid, first, size).cells : [first];
  const holdsAny = (shard: Shard): boolean =>
    shard.deme === deme &&
    cells.some((cell) => cell >= shard.first && cell < shard.first + shard.individuals.fitness.length);
  const steered = state.steered && { ...state.steered, breeding: state.steered.breeding[deme] };
  return { steered, generation: state.generation, shards: shards.filter(holdsAny), best: state.demeBests[deme] };
}
