import { nondominated } from "../../core/objectives/dominance.ts";
import { hasObjectives, ownObjectives } from "../../core/objectives/objectives.ts";
import { oriented } from "../../core/problem.ts";
import { Forest } from "../../core/program/forest.ts";
import { unpackIndividuals, unpackPrograms } from "../../core/program/pack.ts";
import type { Program } from "../../core/program/program.ts";
import { sketchOf } from "../deme/sketch.ts";
import type { Plan } from "../experiment/plan.ts";
import type { MessageOf, Shard } from "../protocol.ts";
import type { Partition } from "../transport/partitions.ts";
import type { Snapshot } from "./run-state.ts";

/** One deme in one generation, individual by individual: on a grid, cell by cell. */
export interface DemeView {
  readonly generation: number;
  readonly deme: number;
  readonly grid?: { readonly width: number; readonly height: number };
  readonly fitness: Float64Array;
  /** 32 bits of each program's hash. Equal programs have equal ones in every deme and generation. */
  readonly genotypes: Int32Array;
  /** The Ekárt–Németh distance from the empty tree, in which programs with like roots lie close together. */
  readonly origins: Float64Array;
  /** If they were asked for. */
  readonly programs?: readonly Program[];
  /** By name: the objectives and descriptors as the problem gave them, and any inherited columns. */
  readonly columns: Readonly<Record<string, Float64Array>>;
  /** With an archive: each one's cell, the last descriptor's bins running fastest, or -1 if it is invalid. */
  readonly cells?: Int32Array;
  /** With objectives: 1 for one individual at each point of the whole population's Pareto front, and 0 for the rest. */
  readonly onFront?: Uint8Array;
}

/** Where an actor is in its life. It is `waiting` until the supervisor allows another generation, or `paused` if the run is. */
export interface ActorState {
  /** Its place in the `placement` event's list. */
  readonly actor: number;
  readonly state: MessageOf<"status">["state"] | "waiting";
  readonly generation: number;
}

export function viewsOfSnapshot(plan: Plan, { state, shards }: Snapshot, withPrograms: boolean): DemeView[] {
  const { problem, descriptors } = plan;
  const sketches = shards.map(({ individuals }, actor) => ({
    ...({ type: "sketch", actor, generation: state.generation } as const),
    ...sketchOf({ ...unpackIndividuals(new Forest(problem.primitives), individuals), descriptors }),
  }));
  return viewsOf(plan, shards, sketches, withPrograms ? shards : undefined);
}

export function viewsOf(
  plan: Plan,
  partitions: readonly Pick<Partition, "deme" | "first">[],
  sketches: readonly MessageOf<"sketch">[],
  shards?: readonly Shard[],
): DemeView[] {
  const sizes = plan.demes.map(() => 0);
  for (const { actor, fitness } of sketches) sizes[partitions[actor].deme] += fitness.length;
  const views = plan.demes.map(({ grid }, deme) => ({
    generation: sketches[0].generation,
    deme,
    grid: grid && { width: grid.width, height: grid.height },
    fitness: new Float64Array(sizes[deme]),
    genotypes: new Int32Array(sizes[deme]),
    origins: new Float64Array(sizes[deme]),
    ...(shards && {
      programs: shards.flatMap((shard) =>
        shard.deme === deme ? unpackPrograms(plan.problem.primitives, shard.individuals.programs) : [],
      ),
    }),
    columns: Object.fromEntries(
      sketches[0].columns.map(({ name, width }) => [name, new Float64Array(width * sizes[deme])]),
    ),
    cells: plan.descriptors && new Int32Array(sizes[deme]),
    onFront: hasObjectives(plan.problem) ? new Uint8Array(sizes[deme]) : undefined,
  }));
  for (const { actor, fitness, genotypes, origins, columns, cells } of sketches) {
    const { deme, first } = partitions[actor];
    for (const { name, width, values } of columns) views[deme].columns[name].set(values, width * first);
    views[deme].cells?.set(cells ?? [], first);
    views[deme].fitness.set(
      fitness.map((value) => oriented(plan.problem, value)),
      first,
    );
    views[deme].genotypes.set(genotypes, first);
    views[deme].origins.set(origins, first);
  }
  if (hasObjectives(plan.problem)) {
    for (const { actor, place } of frontIn(sketches))
      views[partitions[actor].deme].onFront?.set([1], partitions[actor].first + place);
  }
  return views;
}

function frontIn(sketches: readonly MessageOf<"sketch">[]): { actor: number; place: number }[] {
  const candidates = sketches.flatMap((sketch) => {
    const points = ownObjectives(sketch);
    const valid = [...sketch.fitness.keys()].filter((place) => Number.isFinite(sketch.fitness[place]));
    return nondominated(points, valid).map((place) => ({ actor: sketch.actor, place, points }));
  });
  const rows = candidates[0]?.points.map((_, axis) =>
    Float64Array.from(candidates, ({ points, place }) => points[axis][place]),
  );
  return nondominated(rows ?? [], [...candidates.keys()]).map((index) => candidates[index]);
}
