import { firstValueFrom, fromEvent, merge, type Observable, Subject, type Subscription, takeUntil } from "rxjs";
import { startThread } from "#platform/workers";
import { InputError } from "../../core/input-error.ts";
import type { ThreadJob, ThreadReply, ThreadRequest } from "./thread-host.ts";

/** A thread that is still busy this long after its job ends is stuck in a user's code, or in work that nobody wants. */
const GRACE_MS = 1000;
const IDLE_LIFE_MS = 30_000;

/** A thread that works for one run only, so that runs never meet in it. */
export interface AcquiredThread {
  /** Errors if the thread dies. */
  readonly death: Observable<never>;
  release(): Promise<void>;
}

class PooledThread {
  readonly death = new Subject<never>();
  private readonly replies = new Subject<ThreadReply>();
  private readonly thread = startThread({
    message: (reply) => this.replies.next(reply as ThreadReply),
    ended: (how, cause) => {
      this.terminate();
      this.death.error(new Error(`a worker thread ${how}`, { cause }));
    },
  });
  private idleTimeout?: Subscription;

  async take(job: ThreadJob, signal: AbortSignal): Promise<void> {
    idle.delete(this);
    this.idleTimeout?.unsubscribe();
    this.thread.keepAlive(true);
    try {
      await this.ask({ type: "job", job }, signal);
    } catch (error) {
      this.terminate();
      throw error;
    }
  }

  async release(): Promise<void> {
    try {
      await this.ask({ type: "stop" }, AbortSignal.timeout(GRACE_MS));
      this.thread.keepAlive(false);
      // Unlike a timer, this does not keep Node's process from ending.
      this.idleTimeout = fromEvent(AbortSignal.timeout(IDLE_LIFE_MS), "abort").subscribe(() => this.terminate());
      idle.add(this);
    } catch {
      this.terminate();
    }
  }

  private terminate(): void {
    idle.delete(this);
    this.thread.terminate();
  }

  private async ask(request: ThreadRequest, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    this.thread.post(request, request.type === "job" ? request.job.peers.map(({ port }) => port) : []);
    const answers = merge(this.replies, this.death).pipe(takeUntil(fromEvent(signal, "abort")));
    const { refusal } = await firstValueFrom(answers);
    if (refusal) throw new (refusal.badInput ? InputError : Error)(refusal.message);
  }
}

/** Starting a thread takes a fifth of a second, so they are kept. An idle one holds nothing, not even the process. */
const idle = new Set<PooledThread>();

/** Gives a job to a thread, and resolves once its actors are waiting there. */
export async function acquireThread(job: ThreadJob, signal: AbortSignal): Promise<AcquiredThread> {
  const [thread = new PooledThread()] = idle;
  // A signal of its own, since Node takes more than ten listeners on one for a leak.
  await thread.take(job, AbortSignal.any([signal]));
  let released: Promise<void> | undefined;
  const release = (): Promise<void> => {
    released ??= thread.release();
    return released;
  };
  return { death: thread.death, release };
}
