import { binOf, valuesOf } from "../../../core/archive/descriptors.ts";
import { elitePlaces } from "../../../core/archive/elites.ts";
import { paretoPlaces } from "../../../core/objectives/dominance.ts";
import { hasObjectives } from "../../../core/objectives/objectives.ts";
import { joined, type Population, subset } from "../../../core/population/population.ts";
import { oriented } from "../../../core/problem.ts";
import { Forest } from "../../../core/program/forest.ts";
import { unpackIndividuals } from "../../../core/program/pack.ts";
import { Program } from "../../../core/program/program.ts";
import type { Described, Result } from "../../events.ts";
import type { Plan } from "../../experiment/plan.ts";
import type { Shard } from "../../protocol.ts";

/** Those of a generation that are on its Pareto front or in its archive, if the run has either. */
export function finalistsOf(plan: Plan, shards: readonly Shard[] = []): Population | undefined {
  if (shards.length === 0 || !(hasObjectives(plan.problem) || plan.descriptors)) return undefined;
  const forest = new Forest(plan.problem.primitives);
  const among = (from: number, to: number): Population => {
    const middle = (from + to) >> 1;
    const pool =
      middle === from
        ? unpackIndividuals(forest, shards[from].individuals)
        : joined(among(from, middle), among(middle, to));
    const { front = [], elites = [] } = winnersIn(plan, pool);
    return subset(
      pool,
      [...new Set([...front, ...elites])].sort((a, b) => a - b),
    );
  };
  return among(0, shards.length);
}

function winnersIn({ problem, descriptors }: Plan, pool: Population): { front?: number[]; elites?: number[] } {
  return {
    front: hasObjectives(problem) ? paretoPlaces(pool) : undefined,
    elites: descriptors && elitePlaces(pool, descriptors),
  };
}

/** A population as the user sees it: each program with its fitness and, by name, its objectives and descriptors. */
export function describedAll({ problem, descriptors = {} }: Plan, population: Population): Described[] {
  const { forest, roots, fitness, columns = [] } = population;
  const own = columns.slice(0, problem.columns?.length ?? 0).filter(({ width }) => width === 1);
  const groups = Object.entries({
    objectives: own.filter(({ direction }) => direction),
    descriptors: [
      ...Object.entries(descriptors).map(([name, axis]) => ({ name, values: valuesOf(population, name, axis) })),
      ...own.filter(({ direction }) => !direction),
    ],
  }).filter(([, group]) => group.length > 0);
  return Program.detach(forest, roots).map((program, place) => {
    const described = { fitness: oriented(problem, fitness[place]), program };
    for (const [field, group] of groups) {
      const numbers = Object.fromEntries(group.map(({ name, values }) => [name, values[place]]));
      Object.assign(described, { [field]: numbers });
    }
    return described;
  });
}

/** The result's lists. A run that has them has them even if no generation was handed in. */
export function frontAndArchive(plan: Plan, finalists?: Population): Pick<Result, "paretoFront" | "archive"> {
  const described = finalists ? describedAll(plan, finalists) : [];
  const { front = [], elites = [] } = finalists ? winnersIn(plan, finalists) : {};
  const axes = Object.entries(plan.descriptors ?? {});
  const paretoFront = front.map((place) => ({ ...described[place], objectives: described[place].objectives ?? {} }));
  const archive = elites.map((place) => {
    const { descriptors = {} } = described[place];
    return { ...described[place], descriptors, cell: axes.map(([name, axis]) => binOf(axis, descriptors[name])) };
  });
  return { ...(hasObjectives(plan.problem) && { paretoFront }), ...(plan.descriptors && { archive }) };
}
