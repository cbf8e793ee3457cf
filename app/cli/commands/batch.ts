import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import { connectable, filter, ReplaySubject } from "rxjs";
import { availableParallelism } from "#platform/workers";
import { LEAST_REMAINING_MS } from "../../../actors/evaluation/pooling.ts";
import type { RunEvent } from "../../../actors/events.ts";
import { planOf } from "../../../actors/experiment/plan.ts";
import type { Run } from "../../../actors/run.ts";
import { ShieldedObservable } from "../../../actors/shielded-observable.ts";
import { usefulHosts } from "../../../actors/transport/partitions.ts";
import { type EvolveOptions, evolve, evolveOn } from "../../../platform/evolve.ts";
import { onThreads } from "../../../platform/threads/threads.ts";
import { trySerialize } from "../../../studies/run-pool.ts";
import { stdout } from "../output/standard-output.ts";
import type { RunFactory } from "./run-and-report.ts";

/** A run that is ahead of its turn keeps its events in memory until then, so it must not have too many. */
const MOST_EVENTS_KEPT = 50_000;
/** Runs differ in length, so a thread may get this many ahead of the one being printed. */
const RUNS_AHEAD_PER_THREAD = 4;

/**
 * Starts the runs of `--runs` with consecutive seeds. Whole runs side by side use threads better than one run spread
 * over them, so it makes the coming ones ahead of their turn: on `threads` threads, or by default once that would pay.
 * @param live Whether something watches each run as it happens, so that none may start early.
 */
export function batchRunFactory(
  options: EvolveOptions & { readonly seed: number },
  runs: number,
  live: boolean,
): RunFactory {
  const { threads, nats, checkpoint, checkpointEvery, replay, ...experiment } = options;
  const capacity = threads ?? availableParallelism();
  const ahead = new Map<number, () => Run>();
  let startedAt = 0;
  let spread = false;
  let next = 0;
  let turn = 0;
  let busy = 0;

  function spreadingPays(): boolean {
    if (live || nats !== undefined || capacity < 2 || runs - turn < 2 || turn === 0) return false;
    const remaining = ((performance.now() - startedAt) / turn) * (runs - turn);
    if (threads === undefined && remaining < LEAST_REMAINING_MS) return false;
    const plan = planOf(experiment);
    const { generations, demes } = plan;
    // Its `concurrency` bounds the calls of one run, and only a run's pool replaces a thread that is stuck.
    if (plan.problem.awaited || plan.problem.timeLimit !== undefined) return false;
    // A few runs would leave threads idle that each of them alone could use.
    if (runs - turn < Math.min(capacity, usefulHosts(plan))) return false;
    return generations * demes.length <= MOST_EVENTS_KEPT && trySerialize(experiment) !== undefined;
  }

  function startAhead(signal: AbortSignal): void {
    const hasRoom = (): boolean =>
      !signal.aborted && busy < capacity && next <= turn + RUNS_AHEAD_PER_THREAD * capacity;
    for (; next < runs && (next <= turn || hasRoom()); next++) {
      const run = evolveOn(onThreads(1), { ...experiment, seed: options.seed + next }, signal);
      const onEnd = (): void => {
        busy--;
        startAhead(signal);
      };
      busy++;
      run.result.then(onEnd, onEnd);
      ahead.set(next, keptForLater(run));
    }
  }

  return async (number, signal) => {
    turn = number;
    if (number === 0) startedAt = performance.now();
    spread ||= spreadingPays();
    if (!spread) {
      next = number + 1;
      return evolve({ ...options, seed: options.seed + number, signal });
    }
    // A run that is already over cannot be held for a slow reader, so the batch is.
    if (stdout.writableNeedDrain) await once(stdout, "drain", { signal }).catch(() => {});
    startAhead(signal);
    const take = ahead.get(number) as () => Run;
    ahead.delete(number);
    return take();
  };
}

/** Keeps a run's events, and at its turn gives the same run as if it were only then beginning. */
function keptForLater(run: Run): () => Run {
  const kept = new ReplaySubject<RunEvent>();
  run.events$.subscribe(kept);
  return () => {
    const replay = connectable(kept);
    const result = setImmediate().then(() => {
      replay.connect();
      return run.result;
    });
    const events$ = new ShieldedObservable(replay, () => {});
    const generations$ = events$.pipe(filter(({ type }) => type === "generation"));
    return Object.assign(Object.create(run), { events$, generations$, result });
  };
}
