import { firstValueFrom, type Observable } from "rxjs";
import type { Population } from "../../../core/population/population.ts";
import type { Result } from "../../events.ts";
import { withBest } from "../generation/settle.ts";
import type { RunContext } from "../launch.ts";
import type { Report, RunState, Snapshot } from "../run-state.ts";
import { finalistsOf } from "./finalists.ts";
import { resultOf } from "./result.ts";
import { withShrunkBest } from "./shrink-best.ts";

const QUICK_SCORING_MS = 100;

/** A run whose actors have stopped. */
export interface Ended extends RunContext {
  /** As of the last generation published. */
  readonly published?: RunState;
  readonly snapshot?: Snapshot;
  /** The fittest that actors on other hosts have reported, published or not. */
  readonly bestReport?: Report;
  readonly seconds: number;
  readonly aborts: Observable<void>;
  abortReason(): unknown;
}

/** Confirms and shrinks what a run has found. An abort, even now, waits for no slow scoring. */
export async function finish(ended: Ended): Promise<{ state: RunState; result: Result }> {
  const { plan, service, checks, published, snapshot, bestReport, aborts, abortReason, notify } = ended;
  const nextAbort = (): Promise<undefined> => firstValueFrom(aborts).then(() => undefined);
  const mayScore = (): boolean =>
    !abortReason() || !(service.local.awaited || (service.local.leastMs ?? 0) > QUICK_SCORING_MS);

  async function confirmedFinalists(): Promise<Population | undefined> {
    const finalists = finalistsOf(plan, snapshot?.shards);
    if (!finalists || !snapshot) return undefined;
    const confirmed = mayScore() && (await Promise.race([nextAbort(), checks.confirmed(snapshot.state, finalists)]));
    if (confirmed) return confirmed;
    if (plan.problem.varies === "cases")
      notify("the front or archive has its numbers on the last generation's cases, not on all of them");
    return finalists;
  }

  const handedIn = snapshot !== undefined && snapshot.state.generation === published?.generation;
  // Actors that are stuck cannot finish a generation's measures, though they may have reported a better program.
  // Where the cases vary, its fitness cannot be compared with the best's.
  const found = handedIn || !bestReport || plan.problem.varies ? published : withBest(plan, published, bestReport);
  if (!found) throw abortReason();
  // Its data may have changed since the best was found.
  const confirmed = found.ending && found.improvedAt === found.generation && found.front.length === 0;
  if (!confirmed && (mayScore() || found.best !== published?.best)) {
    await Promise.race([nextAbort(), checks.confirm(found, [found.best, ...found.front])]);
  }
  if (!handedIn) {
    const kept = snapshot ? `that of generation ${snapshot.state.generation}` : "empty";
    notify(`the workers did not hand in generation ${found.generation}; the final population is ${kept}`);
  }

  const shrinkingAt = performance.now();
  const state =
    plan.shrink && found.ending && !abortReason() ? await withShrunkBest(plan, service, found, nextAbort()) : found;
  const seconds = ended.seconds + (performance.now() - shrinkingAt) / 1000;
  return { state, result: resultOf(plan, state, snapshot, seconds, await confirmedFinalists()) };
}
