import { unpackPrograms } from "../../core/pack.ts";
import type { Individual, Result } from "../events.ts";
import type { Plan } from "../plan.ts";
import type { Cut, Ledger } from "./ledger.ts";

export function resultOf(plan: Plan, ledger: Ledger, cut: Cut | undefined, seconds: number): Result {
  const { primitives } = plan.problem;
  const { generation, best, measures, nodes, evaluations, ending = "aborted" } = ledger;
  const population = (): Individual[] =>
    (cut?.shards ?? []).flatMap(({ deme, first, parcel }) =>
      unpackPrograms(primitives, parcel.programs).map((program, place) => ({
        deme,
        index: first + place,
        fitness: parcel.fitness[place],
        program,
      })),
    );
  return {
    type: "result",
    seed: plan.seed,
    generation,
    ending,
    best: Object.freeze({ fitness: best.fitness, program: unpackPrograms(primitives, best.program)[0] }),
    measures,
    individuals: plan.population * (generation + 1),
    nodes,
    evaluations,
    seconds,
    population,
  };
}
