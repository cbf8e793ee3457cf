import { firstValueFrom, fromEvent, merge, type Observable, Subject, type Subscription, takeUntil } from "rxjs";
import { filesOfModule } from "#platform/services";
import { availableParallelism, startThread } from "#platform/workers";
import { InputError } from "../../core/input-error.ts";
import { mapColumns } from "../../problems/table/shared-columns.ts";
import { portsOf, type ThreadJob, type ThreadReply, type ThreadRequest } from "./thread-host.ts";

/** A thread that is still busy this long after its job ends is stuck in a user's code, or in work that nobody wants. */
const GRACE_MS = 1000;
const IDLE_LIFE_MS = 30_000;
/** Shared memory does not prompt a thread to collect its garbage, so one that was sent so much is ended to free it. */
const MOST_TABLE_BYTES = 2 ** 27;

/** A thread that works for one run only, so that runs never meet in it. */
export interface AcquiredThread {
  /** Errors if the thread dies. */
  readonly death: Observable<never>;
  release(): Promise<void>;
}

const moduleKeyOf = ({ serialized: { module } }: ThreadJob): string | undefined =>
  module && `${module.path} ${module.loadId}`;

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
  private moduleKey?: string;
  private readonly columns = new WeakSet<Float64Array>();
  private tableBytes = 0;

  /** A thread never forgets a module, nor the data and packages that it read, so it serves one load of one module. */
  suits(job: ThreadJob): boolean {
    return [undefined, this.moduleKey ?? moduleKeyOf(job)].includes(moduleKeyOf(job));
  }

  async take(job: ThreadJob, signal: AbortSignal): Promise<void> {
    idle.delete(this);
    this.idleTimeout?.unsubscribe();
    this.moduleKey ??= moduleKeyOf(job);
    mapColumns(job.serialized.experiment, (column) => {
      if (!this.columns.has(column)) this.tableBytes += column.byteLength;
      this.columns.add(column);
    });
    this.thread.keepAlive(true);
    try {
      const { module } = job.serialized;
      await this.ask({ type: "job", job, moduleFiles: module && filesOfModule(module.path) }, signal);
    } catch (error) {
      this.terminate();
      throw error;
    }
  }

  async release(): Promise<void> {
    try {
      await this.ask({ type: "stop" }, AbortSignal.timeout(GRACE_MS));
      if (this.tableBytes < MOST_TABLE_BYTES) this.rest();
      else this.terminate();
    } catch {
      this.terminate();
    }
  }

  expectModule(): void {
    this.thread.post({ type: "expect a module" } satisfies ThreadRequest, []);
    this.rest();
  }

  terminate(): void {
    idle.delete(this);
    this.thread.terminate();
  }

  private rest(): void {
    this.thread.keepAlive(false);
    // Unlike a timer, this does not keep Node's process from ending.
    this.idleTimeout = fromEvent(AbortSignal.timeout(IDLE_LIFE_MS), "abort").subscribe(() => this.terminate());
    idle.add(this);
  }

  private async ask(request: ThreadRequest, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    this.thread.post(request, request.type === "job" ? portsOf(request.job) : []);
    const answers = merge(this.replies, this.death).pipe(takeUntil(fromEvent(signal, "abort")));
    const { refusal } = await firstValueFrom(answers);
    if (refusal) throw new (refusal.badInput ? InputError : Error)(refusal.message);
  }
}

/** Starting a thread takes a fifth of a second, so they are kept. An idle one holds nothing, not even the process. */
const idle = new Set<PooledThread>();

/** Lets the threads of a run start while this one loads its module. */
export function startThreadsEarly(threads: number): void {
  for (let thread = 0; thread < Math.min(threads, availableParallelism()); thread++) new PooledThread().expectModule();
}

/** Gives a job to a thread, and resolves once its actors are waiting there. */
export async function acquireThread(job: ThreadJob, signal: AbortSignal): Promise<AcquiredThread> {
  const kept = [...idle].find((thread) => thread.suits(job));
  // A new thread takes the place of an idle one, so that the pool does not grow with each module.
  if (!kept) [...idle][0]?.terminate();
  const thread = kept ?? new PooledThread();
  // A signal of its own, since Node takes more than ten listeners on one for a leak.
  await thread.take(job, AbortSignal.any([signal]));
  let released: Promise<void> | undefined;
  const release = (): Promise<void> => {
    released ??= thread.release();
    return released;
  };
  return { death: thread.death, release };
}
