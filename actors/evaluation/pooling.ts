// When a run is better off with its demes in process and a pool to score their programs. It never changes a result.
import type { Plan } from "../experiment/plan.ts";
import { usefulHosts } from "../transport/partitions.ts";
import type { LocalHost } from "./local-host.ts";

/** For one program: from here on it is worth sending away, and from there on breeding is too little to share out. */
const WORTH_SENDING_MS = 0.1;
const DOMINANT_MS = 0.5;
/** Long enough to see past the first, slow programs of a cold process. */
const SAMPLE_MS = 300;
const DOMINANT_SHARE = 0.6;
/** Starting and warming threads costs about half a second of work. */
export const LEAST_REMAINING_MS = 2500;

/** Whether the probes took so long that they may be slow, or so little that they may only have been cold. */
export function costIsUnclear({ awaited, leastMs = 0 }: LocalHost): boolean {
  return !awaited && leastMs >= WORTH_SENDING_MS && leastMs < 2 * DOMINANT_MS;
}

/** For a run that was given threads or workers, from what its probes cost. */
export async function needsPool(
  plan: Plan,
  { awaited, leastMs = 0 }: LocalHost,
  hosts: () => Promise<number>,
): Promise<boolean> {
  if (awaited || plan.problem.timeLimit !== undefined) return true;
  if (leastMs >= DOMINANT_MS && !plan.builtInProblem) return true;
  return leastMs >= WORTH_SENDING_MS && usefulHosts(plan) < (await hosts());
}

/** For a run that began in process: says, whenever it is asked, whether scoring has now become most of the work. */
export function overworked(plan: Plan, local: LocalHost): () => boolean {
  let sample = { at: performance.now(), busyMs: 0 };
  return () => {
    const { busyMs, msPerProgram = 0 } = local;
    if (busyMs - sample.busyMs < SAMPLE_MS) return false;
    const share = (busyMs - sample.busyMs) / (performance.now() - sample.at);
    sample = { at: performance.now(), busyMs };
    const remaining = msPerProgram * plan.population * (plan.generations + 1) - busyMs;
    return share >= DOMINANT_SHARE && msPerProgram >= WORTH_SENDING_MS && remaining >= LEAST_REMAINING_MS;
  };
}
