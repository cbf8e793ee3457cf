import { filter, firstValueFrom, map, merge, type Observable, ReplaySubject, timeout } from "rxjs";
import type { Evaluation } from "../../core/evaluation/evaluation.ts";
import { InputError } from "../../core/input-error.ts";
import { pack } from "../../core/program/pack.ts";
import type { Message } from "../protocol.ts";
import type { Transport } from "../transport/transport.ts";
import { type EvaluationHost, HostStuck, type Work } from "./dispatcher.ts";

/** Past a time limit by this much, a host is not merely slow. */
const STUCK_AFTER_MS = 2000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/**
 * A worker's queue holds the work of four round trips, since calls end in bursts, and at most four batches a slot. Where a round trip is a small
 * share of a call it holds none, since what waits there cannot go to a worker that is free sooner.
 */
const QUEUE = { roundTrips: 4, mostPerSlot: 4, leastShare: 0.02 };

export interface RemoteSetting {
  readonly process: string;
  readonly transport: Transport;
  /** Any actor on the host. */
  readonly actor: number;
  /** The supervisor's messages. */
  readonly inbox: Observable<Message>;
  /** For one program, in milliseconds. */
  readonly timeLimit?: number;
  /** For a worker that keeps to this itself, and so may be sent more. */
  readonly concurrency?: number;
  measured?(msPerProgram: number): void;
}

/** A thread or a worker, as somewhere to score programs. */
export class RemoteHost implements EvaluationHost {
  readonly process: string;
  readonly remote = true;
  /** Why it takes no more work. Whatever it has under way is rejected with that. */
  readonly ended = new ReplaySubject<Error>(1);
  private readonly setting: RemoteSetting;
  private requests = 0;
  private underWay = 0;
  /** The shortest so far, and a running mean, in milliseconds. */
  private roundTrip = Number.POSITIVE_INFINITY;
  private msPerBatch?: number;

  constructor(setting: RemoteSetting) {
    this.setting = setting;
    this.process = setting.process;
  }

  get queueLength(): number {
    const { concurrency } = this.setting;
    if (!concurrency || this.msPerBatch === undefined) return 0;
    const share = this.roundTrip / Math.max(this.msPerBatch, 1);
    return share < QUEUE.leastShare
      ? 0
      : Math.ceil(concurrency * Math.min(QUEUE.roundTrips * share, QUEUE.mostPerSlot));
  }

  async evaluate({ forest, roots, choice, fresh }: Work): Promise<Evaluation[]> {
    const { transport, actor, inbox, timeLimit, concurrency, measured } = this.setting;
    // Several hosts may answer to one inbox.
    const id = `${actor} ${this.requests++}`;
    this.underWay += roots.length;
    const answers = inbox.pipe(
      filter((message) => message.type === "evaluated"),
      filter((message) => message.id === id),
      map(({ outcome }) => outcome),
    );
    const stuck = (): Observable<Error> => {
      this.ended.next(new HostStuck());
      return this.ended;
    };
    const queued = concurrency ? QUEUE.mostPerSlot * roots.length : 0;
    const inTime = timeLimit
      ? answers.pipe(
          timeout({
            first: Math.min(timeLimit * (this.underWay + queued) + STUCK_AFTER_MS, LONGEST_TIMER_MS),
            with: stuck,
          }),
        )
      : answers;
    const sentAt = performance.now();
    transport.publish(actor, { type: "evaluate", id, programs: pack(forest, roots), choice, fresh, concurrency });
    const outcome = await firstValueFrom(merge(this.ended, inTime));
    this.underWay -= roots.length;
    if (outcome instanceof Error) throw outcome;
    if ("error" in outcome) throw new (outcome.badInput ? InputError : Error)(outcome.error);
    if (outcome.evaluations.length !== roots.length)
      throw new Error("a host answered for other programs than it was given");
    this.roundTrip = Math.min(this.roundTrip, performance.now() - sentAt - outcome.ms);
    this.msPerBatch = (3 * (this.msPerBatch ?? outcome.ms) + outcome.ms) / 4;
    if (!fresh) measured?.(outcome.ms / roots.length);
    return outcome.evaluations;
  }
}
