import { oriented, solves } from "../../core/problem.ts";
import { unpackPrograms } from "../../core/program/pack.ts";
import type { Individual, Result, Scored } from "../events.ts";
import type { Plan } from "../experiment/plan.ts";
import type { Champion } from "../protocol.ts";
import type { Cut, Ledger } from "./ledger.ts";

export function resultOf(plan: Plan, ledger: Ledger, cut: Cut | undefined, seconds: number): Result {
  const { problem } = plan;
  const { primitives } = problem;
  const scored = ({ fitness, program }: Champion): Scored =>
    Object.freeze({ fitness: oriented(problem, fitness), program: unpackPrograms(primitives, program)[0] });
  const { generation, best, measures, nodes, evaluations, ending = "aborted", stoppedBy } = ledger;
  const population = (): Individual[] =>
    (cut?.shards ?? []).flatMap(({ deme, first, parcel }) =>
      unpackPrograms(primitives, parcel.programs).map((program, place) => ({
        deme,
        index: first + place,
        fitness: oriented(problem, parcel.fitness[place]),
        program,
      })),
    );
  return {
    type: "result",
    seed: plan.seed,
    generation,
    ending,
    ...(stoppedBy !== undefined && { stoppedBy }),
    solved: solves(problem, best.fitness),
    best: scored(best),
    ...(plan.front && { front: ledger.front.map(scored) }),
    measures,
    individuals: plan.population * (generation + 1),
    nodes,
    evaluations,
    seconds,
    population,
  };
}
