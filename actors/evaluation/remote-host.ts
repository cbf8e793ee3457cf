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

export interface RemoteSetting {
  readonly process: string;
  readonly transport: Transport;
  /** Any actor on the host. */
  readonly actor: number;
  /** The supervisor's messages. */
  readonly inbox: Observable<Message>;
  /** For one program, in milliseconds. */
  readonly timeLimit?: number;
  measured?(msPerProgram: number): void;
}

/** A thread or a worker, as somewhere to score programs. */
export class RemoteHost implements EvaluationHost {
  readonly process: string;
  /** Why it takes no more work. Whatever it has under way is rejected with that. */
  readonly ended = new ReplaySubject<Error>(1);
  private readonly setting: RemoteSetting;
  private requests = 0;
  private underWay = 0;

  constructor(setting: RemoteSetting) {
    this.setting = setting;
    this.process = setting.process;
  }

  async evaluate({ forest, roots, choice, fresh }: Work): Promise<Evaluation[]> {
    const { transport, actor, inbox, timeLimit, measured } = this.setting;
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
    const inTime = timeLimit
      ? answers.pipe(
          timeout({ first: Math.min(timeLimit * this.underWay + STUCK_AFTER_MS, LONGEST_TIMER_MS), with: stuck }),
        )
      : answers;
    transport.publish(actor, { type: "evaluate", id, programs: pack(forest, roots), choice, fresh });
    const outcome = await firstValueFrom(merge(this.ended, inTime));
    this.underWay -= roots.length;
    if (outcome instanceof Error) throw outcome;
    if ("error" in outcome) throw new (outcome.badInput ? InputError : Error)(outcome.error);
    if (outcome.evaluations.length !== roots.length)
      throw new Error("a host answered for other programs than it was given");
    if (!fresh) measured?.(outcome.ms / roots.length);
    return outcome.evaluations;
  }
}
