import { Subject, Subscription } from "rxjs";
import { blockOf } from "../../core/population/torus.ts";
import type { Plan } from "../experiment/plan.ts";
import { errorOf } from "../failure.ts";
import type { Message, MessageOf, Shard } from "../protocol.ts";
import type { Partition } from "../transport/partitions.ts";
import type { Deployment } from "../transport/placement.ts";
import { SUPERVISOR } from "../transport/transport.ts";
import { type Chapter, chronicle } from "./chronicle.ts";
import { Collector } from "./collector.ts";
import type { RunState, Snapshot } from "./ledger.ts";
import type { Outlet } from "./outlet.ts";
import { type DemeView, viewsOf } from "./views.ts";

export interface AttemptOrder {
  readonly plan: Plan;
  readonly deployment: Deployment;
  readonly outlet: Outlet;
  /** Where to start, if not by seeding. */
  readonly origin?: Snapshot;
  /** A generation has passed the outlet. */
  passed(state: RunState): void;
  failed(error: unknown): void;
}

/** One placement of the actors: it starts them, keeps them a bounded way ahead of the outlet, and snapshots them. */
export class Attempt {
  private readonly order: AttemptOrder;
  private readonly running = new Subscription();
  private readonly ready: Chapter[] = [];
  private readonly shards: Collector<Shard>;
  private readonly sketches: Collector<MessageOf<"sketch">>;
  /** Of the last generation that passed the outlet. */
  private state?: RunState;
  private failure?: MessageOf<"failure">;
  private halted = false;

  constructor(order: AttemptOrder) {
    const { plan, deployment, outlet, origin, failed } = order;
    const { partitions, transport } = deployment;
    const inbox = new Subject<Message>();
    this.order = order;
    this.state = origin?.state;
    this.shards = new Collector(partitions.length, (generation) => this.broadcast({ type: "collect", generation }));
    this.sketches = new Collector(partitions.length, (generation) => this.broadcast({ type: "inspect", generation }));

    const chapters = chronicle({ plan, partitions, transport, inbox, origin: origin?.state });
    const enqueue = (chapter: Chapter): void => {
      this.ready.push(chapter);
      this.release();
    };
    this.running.add(chapters.subscribe({ next: enqueue, error: failed }));
    this.running.add(outlet.opened.subscribe(() => this.release()));
    this.running.add(
      transport.messages(SUPERVISOR).subscribe((message) => {
        if (message.type === "snapshot") this.shards.add(message.generation, message.actor, message.shard);
        else if (message.type === "sketch") this.sketches.add(message.generation, message.actor, message);
        else if (message.type === "status") outlet.showStatus(message);
        else if (message.type === "failure") this.heed(message);
        else inbox.next(message);
      }),
    );
    for (const [actor, partition] of partitions.entries()) {
      transport.publish(actor, {
        type: "begin",
        through: this.through,
        from: origin && shareOf(plan, origin, partition),
      });
    }
  }

  private get generation(): number {
    return this.state?.generation ?? -1;
  }

  private get through(): number {
    return this.generation + this.order.deployment.runAhead;
  }

  /** Lets no further generation pass. Snapshots can still be taken. */
  halt(): void {
    this.halted = true;
  }

  stop(): void {
    this.halted = true;
    this.running.unsubscribe();
    this.shards.abandon();
    this.sketches.abandon();
  }

  /** The run as of the last generation that passed, which the actors still hold however far ahead they are. */
  async snapshot(): Promise<Snapshot | undefined> {
    const { state } = this;
    const { origin } = this.order;
    if (!state || state === origin?.state) return origin;
    const shards = await this.shards.collect(state.generation);
    return shards && { state, shards };
  }

  async views(): Promise<DemeView[] | undefined> {
    const { plan, deployment, origin } = this.order;
    // Until a generation has passed, the actors may not hold the one that they start from.
    if (this.state === origin?.state) return undefined;
    const sketches = await this.sketches.collect(this.generation);
    return sketches && viewsOf(plan, deployment.partitions, sketches);
  }

  watch(): void {
    this.broadcast({ type: "watch" });
  }

  private heed(failure: MessageOf<"failure">): void {
    if (!this.failure || failure.generation < this.failure.generation) this.failure = failure;
    this.release();
  }

  private release(): void {
    const { outlet, passed, failed, deployment } = this.order;
    while (!this.halted && this.ready.length > 0 && outlet.admits(this.generation + 1)) {
      const [chapter] = this.ready.splice(0, 1);
      this.state = chapter.state;
      outlet.publish(chapter);
      passed(chapter.state);
      if (this.halted) return;
      this.broadcast({
        type: "advance",
        through: this.through,
        keep: Math.min(this.generation, ...this.shards.generations, ...this.sketches.generations),
      });
    }
    // An actor that is ahead may fail in a generation that the run never reaches.
    if (!this.halted && this.failure && this.failure.generation <= this.generation + 1) {
      failed(errorOf(this.failure, deployment.partitions[this.failure.actor]?.name ?? "an actor"));
    }
  }

  private broadcast(message: Message): void {
    const { partitions, transport } = this.order.deployment;
    for (let actor = 0; actor < partitions.length; actor++) transport.publish(actor, message);
  }
}

/** What one actor needs of a saved: the shards that hold its individuals and, on a grid, its border. */
function shareOf(
  plan: Plan,
  { state, shards }: Snapshot,
  { deme, first, size }: Partition,
): MessageOf<"begin">["from"] {
  const { grid } = plan.demes[deme];
  const cells = grid ? blockOf(grid, first, size).cells : [first];
  const holdsAny = (shard: Shard): boolean =>
    shard.deme === deme &&
    cells.some((cell) => cell >= shard.first && cell < shard.first + shard.individuals.fitness.length);
  return { generation: state.generation, shards: shards.filter(holdsAny), best: state.demeBests[deme] };
}
