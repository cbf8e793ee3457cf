import { filter, map, type Observable, take } from "rxjs";
import { busyTime } from "#platform/scheduler";
import { availableParallelism } from "#platform/workers";
import { LEAST_REMAINING_MS } from "../../actors/evaluation/pooling.ts";
import type { GenerationEvent } from "../../actors/events.ts";
import type { Plan } from "../../actors/experiment/plan.ts";
import { usefulHosts } from "../../actors/transport/partitions.ts";
import { splitsRows } from "./split-rows.ts";

/** Long enough to see past the first, slow generations of a cold process. */
const SAMPLE_MS = 400;
/** Below this, a thread would spend its generations on messages. */
const LEAST_MS_PER_THREAD = 0.75;
/** A run whose rows are split has the cores at work already. With fewer than this, a move gains it that much less. */
const AMPLE_THREADS = 8;

/** Watches a run that began in process, and says at most once how many threads would now finish it sooner. */
export function threadsWorthStarting(
  plan: Plan,
  generations: Observable<GenerationEvent>,
  // A run that is paused, paced or held by its reader is not slow for want of threads.
  clock: () => number = busyTime,
): Observable<number> {
  const most = Math.min(availableParallelism(), usefulHosts(plan));
  const leastRemaining = LEAST_REMAINING_MS * (splitsRows(plan) ? Math.max(1, AMPLE_THREADS / most) : 1);
  let sample: { generation: number; at: number } | undefined;
  return generations.pipe(
    map(({ generation }) => {
      const at = clock();
      sample ??= { generation, at };
      if (at - sample.at < SAMPLE_MS) return 1;
      const pace = (at - sample.at) / (generation - sample.generation);
      sample = { generation, at };
      if (pace * (plan.generations - generation) < leastRemaining) return 1;
      return Math.min(most, Math.floor(pace / LEAST_MS_PER_THREAD));
    }),
    filter((threads) => threads > 1),
    take(1),
  );
}
