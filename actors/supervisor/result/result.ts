import type { Population } from "../../../core/population/population.ts";
import { oriented, solves } from "../../../core/problem.ts";
import { Forest } from "../../../core/program/forest.ts";
import { unpackIndividuals, unpackPrograms } from "../../../core/program/pack.ts";
import type { Individual, Result, Scored } from "../../events.ts";
import type { Plan } from "../../experiment/plan.ts";
import type { PackedBest } from "../../protocol.ts";
import type { RunState, Snapshot } from "../run-state.ts";
import { describedAll, frontAndArchive } from "./finalists.ts";

export function resultOf(
  plan: Plan,
  state: RunState,
  snapshot: Snapshot | undefined,
  seconds: number,
  finalists?: Population,
): Result {
  const { problem } = plan;
  const { primitives } = problem;
  const scored = ({ fitness, program }: PackedBest): Scored =>
    Object.freeze({ fitness: oriented(problem, fitness), program: unpackPrograms(primitives, program)[0] });
  const { generation, best, measures, nodes, evaluations, ending = "aborted", stoppedBy } = state;
  const population = (): Individual[] =>
    (snapshot?.shards ?? []).flatMap(({ deme, first, individuals }) =>
      describedAll(plan, unpackIndividuals(new Forest(primitives), individuals)).map((described, place) => ({
        deme,
        index: first + place,
        ...described,
      })),
    );
  return {
    type: "result",
    seed: plan.seed,
    generation,
    ending,
    ...(stoppedBy !== undefined && { stoppedBy }),
    solved: solves(problem, best.fitness),
    best: Object.freeze({
      ...scored(best),
      ...(state.heldOut !== undefined && { heldOut: oriented(problem, state.heldOut) }),
    }),
    ...(plan.front && { front: state.front.map(scored) }),
    ...frontAndArchive(plan, finalists),
    measures,
    individuals: state.individuals,
    nodes,
    evaluations,
    ...(state.timeouts > 0 && { timeouts: state.timeouts }),
    seconds,
    population,
  };
}
