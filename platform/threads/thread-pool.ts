import { Worker } from "node:worker_threads";
import { firstValueFrom, fromEvent, merge, type Observable, Subject, takeUntil } from "rxjs";
import { InputError } from "../../core/input-error.ts";
import { ownEntry } from "../node/own-package.ts";
import type { Job, ThreadReply, ThreadRequest } from "./thread-host.ts";

/** A thread that is still busy this long after its dismissal is stuck in a user's code, or in work that nobody wants. */
const GRACE_MS = 1000;
const IDLE_LIFE_MS = 30_000;

/** A thread that works for one run only, so that runs never meet in it. */
export interface Lease {
  /** Errors if the thread dies. */
  readonly death: Observable<never>;
  release(): Promise<void>;
}

class PooledThread {
  readonly death = new Subject<never>();
  // The parent's flags, such as a loader or --input-type, are not meant for this entry point.
  private readonly worker = new Worker(new URL("./thread.js", ownEntry("skerry")), { execArgv: [] });
  private retirement?: NodeJS.Timeout;

  constructor() {
    const die = (error: Error): void => {
      idle.delete(this);
      this.death.error(error);
    };
    this.worker.on("error", (cause) => die(new Error(`a worker thread crashed: ${cause.message}`, { cause })));
    this.worker.on("exit", (code) => die(new Error(`a worker thread exited with code ${code}`)));
  }

  async take(job: Job, signal: AbortSignal): Promise<void> {
    idle.delete(this);
    clearTimeout(this.retirement);
    this.worker.ref();
    try {
      await this.ask({ type: "job", job }, signal);
    } catch (error) {
      this.retire();
      throw error;
    }
  }

  async release(): Promise<void> {
    try {
      await this.ask({ type: "dismiss" }, AbortSignal.timeout(GRACE_MS));
      this.worker.unref();
      this.retirement = setTimeout(() => this.retire(), IDLE_LIFE_MS).unref();
      idle.add(this);
    } catch {
      this.retire();
    }
  }

  private retire(): void {
    idle.delete(this);
    void this.worker.terminate();
  }

  private async ask(request: ThreadRequest, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    this.worker.postMessage(request, request.type === "job" ? request.job.gateways.map(({ port }) => port) : []);
    const replies = fromEvent(this.worker, "message") as Observable<ThreadReply>;
    const { refusal } = await firstValueFrom(merge(replies, this.death).pipe(takeUntil(fromEvent(signal, "abort"))));
    if (refusal) throw new (refusal.badInput ? InputError : Error)(refusal.message);
  }
}

/** Starting a thread takes a fifth of a second, so they are kept. An idle one holds nothing, not even the process. */
const idle = new Set<PooledThread>();

/** Gives a job to a thread, and resolves once its actors are waiting there. */
export async function leaseThread(job: Job, signal: AbortSignal): Promise<Lease> {
  const [thread = new PooledThread()] = idle;
  await thread.take(job, signal);
  let released: Promise<void> | undefined;
  const release = (): Promise<void> => {
    released ??= thread.release();
    return released;
  };
  return { death: thread.death, release };
}
