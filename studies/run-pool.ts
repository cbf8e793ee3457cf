import { once } from "node:events";
import { availableParallelism } from "#platform/workers";
import type { Experiment } from "../actors/experiment/experiment.ts";
import { type SerializedExperiment, serialize } from "../actors/experiment/serialization.ts";
import { moduleOf } from "../actors/experiment/user-module.ts";
import { inProcess } from "../actors/transport/in-process.ts";
import type { Placement } from "../actors/transport/placement.ts";
import { isThenable, orElse } from "../core/awaitable.ts";
import { evaluationsOf } from "../core/evaluation/evaluation.ts";
import { InputError } from "../core/input-error.ts";
import { isData } from "../core/parts/plain-data.ts";
import { Forest } from "../core/program/forest.ts";
import { HARD_LIMITS } from "../core/program/limits.ts";
import { Random } from "../core/random.ts";
import { foundingTree } from "../core/variation/random-trees.ts";
import { evolveOn } from "../platform/evolve.ts";
import { withSharedTable } from "../platform/threads/split-rows.ts";
import { acquireThread } from "../platform/threads/thread-pool.ts";
import { onThreads } from "../platform/threads/threads.ts";
import { receiveRecord } from "./record-on-thread.ts";
import { type RunRecord, record } from "./saved/run-record.ts";

export interface RunListener {
  readonly signal: AbortSignal;
  notify(message: string): void;
  /** Hears that no host took the run, before the run fails with that error. */
  refused(error: unknown): void;
}

/** Where many runs go. Each has one host to itself, which spares the messages between its demes. */
export interface RunPool {
  /** Makes one run. One that is aborted gives nothing. */
  record(experiment: Experiment, listener: RunListener): Promise<RunRecord | undefined>;
  /** How many runs to keep going. It is asked again for each run, since workers come and go. */
  capacity(): Promise<number>;
}

/** Supervises each run here, with its actors where the placement puts them. */
export function recordOn(place: Placement): RunPool["record"] {
  return async (experiment, { signal, notify, refused }) => {
    const watched: Placement = (request) =>
      place(request).catch((error) => {
        if (!request.signal.aborted) refused(error);
        throw error;
      });
    return record(evolveOn(watched, experiment, signal), notify);
  };
}

/**
 * A run of built-in parts is made whole on its thread. One with a user's code is supervised from here, which checks that
 * the thread's copy scores alike, and can end a stuck one.
 */
const recordOnThread: RunPool["record"] = async (experiment, listener) => {
  const described = withoutOwnCode(experiment);
  if (!described) return recordOn(onThreads(1))(experiment, listener);
  const serialized = withSharedTable({ problem: experiment.problem, builtInProblem: true }, described);
  const { port1, port2 } = new MessageChannel();
  const thread = await acquireThread({ serialized, port: port2 }, listener.signal).catch((error) => {
    port1.close();
    listener.refused(error);
    throw error;
  });
  return receiveRecord(thread, port1, listener.notify, listener.signal);
};

/** A run on each thread, by default one a core. A pool of one is the caller's own thread. */
export function localPool(threads = availableParallelism()): RunPool {
  return { record: threads > 1 ? recordOnThread : recordOn(inProcess), capacity: async () => threads };
}

/** One run after another, each on all the threads. Runs side by side would each have a problem's whole `concurrency`. */
export function oneAtATime(threads?: number): RunPool {
  return {
    record: async (experiment, { signal, notify }) => record(evolveOn({ threads }, experiment, signal), notify),
    capacity: async () => 1,
  };
}

/** Whether some problem's fitness is awaited. Unless its function is `async`, that takes a call to find out. */
export async function anyAwaited(experiments: readonly Experiment[], signal: AbortSignal): Promise<boolean> {
  const problems = [...new Set(experiments.map(({ problem }) => problem))].filter((problem) => !isData(problem));
  if (problems.some(({ awaited }) => awaited)) return true;
  for (const problem of problems) {
    const forest = new Forest(problem.primitives);
    const roots = Int32Array.of(foundingTree(forest, new Random({ seed: 0, purpose: "probes" }), [1, 1], HARD_LIMITS));
    // A problem that throws is left to fail in its runs.
    const call = orElse(
      () => evaluationsOf(problem, problem.evaluator(forest, 0, { fresh: true }), { roots, signal }),
      () => [],
    );
    if (!isThenable(call)) continue;
    if (!signal.aborted) await Promise.race([call, once(signal, "abort")]);
    return true;
  }
  return false;
}

/** The experiment as it would travel, or nothing if it holds code that cannot leave this process. */
export function trySerialize(experiment: Experiment): SerializedExperiment | undefined {
  try {
    return serialize(experiment, moduleOf(experiment));
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** The experiment as it would travel, or nothing if it has any code of the user's own. */
export function withoutOwnCode(experiment: Experiment): SerializedExperiment | undefined {
  const serialized = trySerialize(experiment);
  return serialized?.module ? undefined : serialized;
}

/**
 * Starts `work` on each item in order, as the pool has room, until the items run out or the signal aborts.
 * The first failure starts nothing more, and is thrown once the work under way has ended.
 */
export async function forEachInPool<Item>(
  pool: RunPool,
  items: Iterable<Item>,
  work: (item: Item) => Promise<void>,
  signal?: AbortSignal,
): Promise<void> {
  const failures: unknown[] = [];
  const busy = new Set<Promise<unknown>>();
  try {
    for (const item of items) {
      while (Math.max(await pool.capacity(), 1) <= busy.size) await Promise.race(busy);
      if (failures.length > 0 || signal?.aborted) break;
      const working: Promise<unknown> = work(item)
        .catch((error) => failures.push(error))
        .finally(() => busy.delete(working));
      busy.add(working);
    }
  } finally {
    await Promise.all(busy);
  }
  if (failures.length > 0) throw failures[0];
}
