import { Subject } from "rxjs";
import { type Awaitable, andThen } from "../../core/awaitable.ts";
import type { Evaluation } from "../../core/evaluation/evaluation.ts";
import type { CaseChoice } from "../../core/problem.ts";
import { Forest, type Node } from "../../core/program/forest.ts";
import { type PackedPrograms, unpack } from "../../core/program/pack.ts";
import type { Plan } from "../experiment/plan.ts";
import { type CacheEntry, EvaluationCache, type SavedEvaluation, saltOf } from "./cache.ts";
import { Dispatcher, type EvaluationHost, SLICE_MS, type Work } from "./dispatcher.ts";
import { LocalHost } from "./local-host.ts";

/** Scores programs for all the demes of one run on one thread: each program once, here or in a pool. */
export class EvaluationService {
  readonly local: LocalHost;
  readonly cache: EvaluationCache;
  /** Fires after each batch of programs, wherever it was scored. */
  readonly scored = new Subject<void>();
  private readonly plan: Plan;
  private readonly dispatcher: Dispatcher;

  constructor(plan: Plan, saved?: readonly SavedEvaluation[]) {
    this.plan = plan;
    this.local = new LocalHost(plan);
    this.cache = new EvaluationCache(plan.population, saved);
    this.dispatcher = new Dispatcher(plan.problem, this.local, () => this.scored.next());
    this.dispatcher.hosts.add(this.local);
  }

  get pooled(): boolean {
    return !this.dispatcher.hosts.has(this.local);
  }

  /** The hosts that score programs from now on. With none, the work waits. */
  useHosts(hosts: Iterable<EvaluationHost>): void {
    this.dispatcher.hosts.clear();
    for (const host of hosts) this.dispatcher.hosts.add(host);
    this.dispatcher.dispatch();
  }

  /** Begins an awaited call before its program is asked for, if a slot is idle, and says whether one was. */
  scoreEarly(forest: Forest, root: Node): boolean {
    if (!this.local.awaited || this.plan.problem.batchSize) return false;
    return this.dispatcher.inIdleSlot(() => {
      // Whoever asks for the program hears of a failure.
      Promise.resolve(this.evaluate(forest, Int32Array.of(root))).catch(() => {});
    });
  }

  evaluate(forest: Forest, roots: Int32Array, choice?: CaseChoice): Awaitable<Evaluation[]> {
    const salt = saltOf(choice);
    const entries: CacheEntry[] = [];
    const unknown: CacheEntry[] = [];
    const unknownRoots: number[] = [];
    const awaited = new Set<Promise<unknown>>();
    for (let place = 0; place < roots.length; place++) {
      const entry = this.cache.entry(forest, roots[place], salt);
      entries.push(entry);
      if (entry.evaluation || entry.pending === CLAIMED) continue;
      if (entry.pending) awaited.add(entry.pending);
      else {
        entry.pending = CLAIMED;
        unknown.push(entry);
        unknownRoots.push(roots[place]);
      }
    }
    function markPending(pending: CacheEntry["pending"]): void {
      for (const entry of unknown) if (!entry.evaluation) entry.pending = pending;
    }
    let own: Awaitable<void> | undefined;
    try {
      own = this.run({ forest, roots: Int32Array.from(unknownRoots), choice }, (place, evaluation) =>
        this.cache.fill(unknown[place], evaluation),
      );
    } finally {
      markPending(own ?? undefined);
    }
    // The failure may be of a generation that a command undoes, and must not then fail the other programs again.
    own?.catch(() => markPending(undefined));
    const all = awaited.size > 0 ? Promise.all([own, ...awaited]) : own;
    return andThen<unknown, Evaluation[]>(all, () => entries.map(({ evaluation }) => evaluation as Evaluation));
  }

  /** Scores programs with nothing that was remembered, by default on this thread. */
  afresh(programs: PackedPrograms, choice?: CaseChoice, host: EvaluationHost = this.local): Awaitable<Evaluation[]> {
    const forest = new Forest(this.plan.problem.primitives);
    const evaluations: Evaluation[] = [];
    const found = (place: number, evaluation: Evaluation): void => {
      evaluations[place] = evaluation;
    };
    return andThen(
      this.run({ forest, roots: unpack(forest, programs), choice, fresh: true }, found, host),
      () => evaluations,
    );
  }

  pause(paused: boolean): void {
    this.dispatcher.pause(paused);
  }

  /** Drops the work that is waiting, and aborts what is under way, whose end it then awaits. Only fresh scorings are made after it. */
  cancel(): Promise<void> {
    return this.dispatcher.cancel();
  }

  private run(
    work: Work,
    found: (place: number, evaluation: Evaluation) => void,
    host?: EvaluationHost,
  ): Awaitable<void> {
    const { local } = this;
    const count = work.roots.length;
    if (count === 0) return;
    // A cheap problem is spared the queue.
    const ms = work.fresh ? local.leastMs : local.msPerProgram;
    const here = host ? host === local : !this.pooled;
    const atOnce =
      here &&
      !local.awaited &&
      this.dispatcher.loadOf(local) === 0 &&
      ms !== undefined &&
      ms * count < SLICE_MS &&
      count <= (this.plan.problem.batchSize ?? count);
    if (!atOnce) return this.dispatcher.submit(work, found, host);
    return andThen(this.dispatcher.atOnce(work, local), (evaluations) => {
      for (let place = 0; place < count; place++) found(place, evaluations[place]);
      this.scored.next();
    });
  }
}

/** Marks an entry that the call under way will have scored. */
const CLAIMED = Promise.resolve();
