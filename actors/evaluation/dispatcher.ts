import { type Awaitable, andThen, isThenable, orElse } from "../../core/awaitable.ts";
import type { Evaluation } from "../../core/evaluation/evaluation.ts";
import type { CaseChoice, Problem } from "../../core/problem.ts";
import type { Forest } from "../../core/program/forest.ts";
import { TaskQueue } from "../transport/task-queue.ts";

/** Programs to score. */
export interface Work {
  readonly forest: Forest;
  readonly roots: Int32Array;
  readonly choice?: CaseChoice;
  /** It checks a result, so nothing remembered is used, and it goes first, even while the run is paused. */
  readonly fresh?: boolean;
}

/** Somewhere that programs can be scored. */
export interface EvaluationHost {
  /** Hosts of one process share its `concurrency`. */
  readonly process: string;
  /** How many awaited batches may wait there beyond `concurrency`, so that no slot is idle for a round trip. */
  readonly queueLength?: number;
  /** Set if `evaluate` only sends the work off, and so may be called from anywhere. */
  readonly remote?: boolean;
  /** Rejects with `HostLost` if the work should be tried elsewhere. */
  evaluate(work: Work, signal?: AbortSignal): Awaitable<Evaluation[]>;
}

export class HostLost extends Error {}
/** One of the programs that it had is past its time limit, and could not be interrupted. */
export class HostStuck extends HostLost {}

/** What has been learnt of the problem's evaluator. */
export interface Pace {
  readonly awaited: boolean;
  /** Absent until it has been measured. */
  readonly msPerProgram?: number;
}

interface Request extends Work {
  readonly host?: EvaluationHost;
  /** Places in `roots`, the next at the end. Suspects may have made a host stick, so each gets one to itself. */
  readonly waiting: number[];
  readonly suspects: number[];
  missing: number;
  found(place: number, evaluation: Evaluation): void;
  settle(failure?: { readonly error: unknown }): void;
}

/** How long one batch of synchronous work may keep a thread from pausing, aborting or taking other work. */
export const SLICE_MS = 20;
/** A pool's batch costs some 0.3 ms in messages, and its host has nobody else to answer, so it is longer. */
const POOL_BATCH_MS = { least: 2, most: 100 };
/** One being worked on and one behind it, which hides the round trip. */
const BATCHES_PER_HOST = 2;

/** Hands programs to whichever host has room, a few at a time, so that fast hosts do more and a lost one costs little. */
export class Dispatcher {
  /** The hosts that take any work. */
  readonly hosts = new Set<EvaluationHost>();
  private readonly problem: Problem;
  private readonly pace: Pace;
  private readonly afterBatch: () => void;
  private readonly tasks = new TaskQueue();
  /** Batches under way, each with its end once it has begun. */
  private readonly running = new Map<AbortController, Awaitable<void> | undefined>();
  /** Their number, by host and by process. */
  private readonly loads = new Map<EvaluationHost | string, number>();
  private readonly reserved = new Set<EvaluationHost>();
  private queue: Request[] = [];
  /** While it is set, it takes the place of `tasks`. */
  private immediate?: (() => void)[];
  private paused = false;
  private cancelled = false;

  /** @param afterBatch Is called once a batch of submitted work has been found. */
  constructor(problem: Problem, pace: Pace, afterBatch: () => void) {
    this.afterBatch = afterBatch;
    this.problem = problem;
    this.pace = pace;
  }

  /** @param found Hears of each program as soon as it is scored. @param host The only one that may do the work. */
  submit(work: Work, found: Request["found"], host?: EvaluationHost): Promise<void> {
    return new Promise((resolve, reject) => {
      const request: Request = {
        ...work,
        host,
        waiting: [...work.roots.keys()].reverse(),
        suspects: [],
        missing: work.roots.length,
        found,
        settle: (failure) => {
          this.queue = this.queue.filter((other) => other !== request);
          if (failure) reject(failure.error);
          else resolve();
        },
      };
      if (request.missing === 0) return resolve();
      this.queue[work.fresh ? "unshift" : "push"](request);
      this.dispatch();
    });
  }

  /** For work that is expected to take no time, and so skips the queue. If it is awaited after all, it counts as a batch. */
  atOnce(work: Work, host: EvaluationHost): Awaitable<Evaluation[]> {
    const batch = new AbortController();
    const evaluations = host.evaluate(work, batch.signal);
    if (isThenable(evaluations)) {
      const ended = Promise.allSettled([evaluations]).then(() => {});
      this.releaseAfter(ended, host, this.occupy(host, batch));
    }
    return evaluations;
  }

  /** If a host has room, what `submit` is given meanwhile begins at once, and not when the caller has finished. */
  inIdleSlot(submit: () => void): boolean {
    if (this.paused || this.cancelled || !this.hostFor({}, false)) return false;
    const starts: (() => void)[] = [];
    this.immediate = starts;
    submit();
    this.immediate = undefined;
    for (const start of starts) start();
    return true;
  }

  /** Batches under way finish, and no more begin. */
  pause(paused: boolean): void {
    this.paused = paused;
    this.dispatch();
  }

  /** Resolves once the batches that it aborts have ended, which a call that ignores its signal may put off for ever. */
  async cancel(): Promise<void> {
    this.cancelled = true;
    this.queue = [];
    this.loads.clear();
    for (const batch of this.running.keys()) batch.abort();
    await Promise.all(this.running.values());
  }

  dispatch(): void {
    for (const request of this.queue) {
      if ((this.paused || this.cancelled) && !request.fresh) return;
      const { waiting, suspects } = request;
      while (waiting.length + suspects.length > 0) {
        const alone = waiting.length === 0;
        const host = this.hostFor(request, alone);
        if (host)
          this.start(
            host,
            request,
            alone ? suspects.splice(-1) : waiting.splice(-this.batchSize(request)).reverse(),
            alone,
          );
        else if (alone || request.host) break;
        else return;
      }
    }
  }

  loadOf(holder: EvaluationHost | string): number {
    return this.loads.get(holder) ?? 0;
  }

  private hostFor(request: Pick<Request, "host">, alone: boolean): EvaluationHost | undefined {
    const { concurrency = Number.POSITIVE_INFINITY } = this.problem;
    const { awaited, msPerProgram } = this.pace;
    const hasRoom = (host: EvaluationHost): boolean =>
      !this.reserved.has(host) &&
      (awaited
        ? this.loadOf(host.process) < concurrency + (alone ? 0 : (host.queueLength ?? 0))
        : this.loadOf(host) < (msPerProgram === undefined ? 1 : Math.min(BATCHES_PER_HOST, concurrency)));
    const busier = (a: EvaluationHost, b: EvaluationHost): number =>
      (awaited && this.loadOf(a.process) - this.loadOf(b.process)) || this.loadOf(a) - this.loadOf(b);
    let best: EvaluationHost | undefined;
    for (const host of request.host ? [request.host] : this.hosts) {
      if (hasRoom(host) && !(alone && this.loadOf(host) > 0) && (!best || busier(best, host) > 0)) best = host;
    }
    return best;
  }

  private batchSize({ fresh, waiting }: Request): number {
    const { concurrency, batchSize, timeLimit } = this.problem;
    const { awaited, msPerProgram } = this.pace;
    if (batchSize || fresh) return batchSize ?? 1;
    if (concurrency === undefined) return Math.ceil(waiting.length / this.hosts.size);
    if (awaited || msPerProgram === undefined) return 1;
    if (this.hosts.size === 1) return Math.ceil(SLICE_MS / msPerProgram);
    // Ever smaller toward the end, so that the hosts finish together.
    const ms = Math.max((waiting.length * msPerProgram) / (BATCHES_PER_HOST * this.hosts.size), POOL_BATCH_MS.least);
    // A host is known to be stuck only once all its programs have had their time.
    return Math.max(
      1,
      Math.round(Math.min(ms, timeLimit ? SLICE_MS : POOL_BATCH_MS.most) / Math.max(msPerProgram, 1e-6)),
    );
  }

  private start(host: EvaluationHost, request: Request, places: readonly number[], alone: boolean): void {
    const batch = this.occupy(host);
    if (alone) this.reserved.add(host);
    const take = (evaluations: readonly Evaluation[]): void => {
      for (const [index, place] of places.entries()) request.found(place, evaluations[index]);
      request.missing -= places.length;
      if (request.missing === 0) request.settle();
      this.afterBatch();
    };
    const recover = (error: unknown): void => {
      if (error instanceof HostStuck && alone) take([{ fitness: Number.POSITIVE_INFINITY, timedOut: true }]);
      else if (error instanceof HostLost && !request.host)
        request[error instanceof HostStuck ? "suspects" : "waiting"].push(...places);
      else request.settle({ error });
    };
    const begin = (): void => {
      if (batch.signal.aborted) return;
      const { forest, choice, fresh } = request;
      const work = { forest, choice, fresh, roots: Int32Array.from(places, (place) => request.roots[place]) };
      const outcome = orElse(() => andThen(host.evaluate(work, batch.signal), take), recover);
      this.releaseAfter(outcome, host, batch);
      // It may just have been learnt that the evaluator is awaited, and so that there is room for more.
      if (outcome && !host.remote) this.dispatch();
    };
    // Before this thread turns to anything else, such as the last generation's measures.
    if (host.remote) begin();
    else (this.immediate ?? this.tasks).push(begin);
  }

  private addLoad(host: EvaluationHost, change: number): void {
    for (const holder of [host, host.process]) this.loads.set(holder, this.loadOf(holder) + change);
  }

  private occupy(host: EvaluationHost, batch = new AbortController()): AbortController {
    this.addLoad(host, 1);
    this.running.set(batch, undefined);
    return batch;
  }

  private releaseAfter(outcome: Awaitable<void>, host: EvaluationHost, batch: AbortController): void {
    this.running.set(batch, outcome);
    void andThen(outcome, () => {
      this.running.delete(batch);
      if (batch.signal.aborted) return;
      this.addLoad(host, -1);
      this.reserved.delete(host);
      this.dispatch();
    });
  }
}
