import { solves, subtreesOf } from "../../../core/problem.ts";
import { Forest } from "../../../core/program/forest.ts";
import { pack, unpack } from "../../../core/program/pack.ts";
import { shrinkWith } from "../../../core/search/shrink.ts";
import { saltOf } from "../../evaluation/cache.ts";
import type { EvaluationService } from "../../evaluation/service.ts";
import type { Plan } from "../../experiment/plan.ts";
import { TaskQueue } from "../../transport/task-queue.ts";
import type { RunState } from "../run-state.ts";

/** A solution may take as many evaluations as the run did, within these bounds. Any other best may take a share. */
const EVALUATIONS = { least: 500, most: 5000, share: 0.05 };

function allowance({ problem, experiment, population }: Plan, { best, evaluations }: RunState): number {
  const { least, most, share } = EVALUATIONS;
  // A budget may be passed by a generation, as the search itself may pass it.
  const unspent = (experiment.evaluations ?? Number.POSITIVE_INFINITY) + population - evaluations;
  const wanted = solves(problem, best.fitness) ? Math.max(least, evaluations) : Math.floor(share * evaluations);
  return Number.isFinite(best.fitness) ? Math.min(most, wanted, unspent) : 0;
}

/** The state with its best program shrunk and those evaluations counted, as far as that has come when `aborted` settles. */
export async function withShrunkBest(
  plan: Plan,
  service: EvaluationService,
  found: RunState,
  aborted: Promise<undefined>,
): Promise<RunState> {
  const { problem, seed } = plan;
  let state = found;
  const forest = new Forest(problem.primitives);
  const choice = problem.varies === "target" ? { generation: state.generation } : undefined;
  const tasks = new TaskQueue();

  async function score(roots: Int32Array): Promise<number[]> {
    // Lets an abort in, between batches that are scored at once.
    await new Promise<void>((resolve) => tasks.push(resolve));
    const known = Array.from(roots, (root) => service.cache.entry(forest, root, saltOf(choice)).evaluation);
    const unknown = roots.filter((_, place) => !known[place]);
    state = { ...state, evaluations: state.evaluations + unknown.length };
    const scored = [...(await service.afresh(pack(forest, unknown), choice))];
    return known.map((evaluation) => (evaluation ?? scored.shift())?.fitness ?? Number.POSITIVE_INFINITY);
  }

  const start = { root: unpack(forest, state.best.program)[0], fitness: state.best.fitness };
  const evaluations = allowance(plan, state);
  const { root, fitness } = await shrinkWith(
    {
      forest,
      subtrees: subtreesOf(problem, forest, seed),
      evaluations,
      score: (roots) => Promise.race([aborted, score(roots)]),
    },
    start,
  );
  if (root === start.root) return state;
  const best = { fitness, program: pack(forest, [root]) };
  if (!problem.heldOut) return { ...state, best };
  const heldOut = await Promise.race([aborted, service.afresh(best.program, { heldOut: true })]);
  return heldOut ? { ...state, best, heldOut: heldOut[0].fitness } : state;
}
