import { oriented } from "../../core/problem.ts";
import { unpackPrograms } from "../../core/program/pack.ts";
import type { Program } from "../../core/program/program.ts";
import type { Plan } from "../experiment/plan.ts";
import type { MessageOf, Shard } from "../protocol.ts";
import type { Partition } from "../transport/partitions.ts";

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
}

/** Where an actor is in its life. It is `waiting` until the supervisor allows another generation, or `paused` if the run is. */
export interface ActorState {
  /** Its place in the `placement` event's list. */
  readonly actor: number;
  readonly state: MessageOf<"status">["state"] | "waiting";
  readonly generation: number;
}

export function viewsOf(
  plan: Plan,
  partitions: readonly Partition[],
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
  }));
  for (const { actor, fitness, genotypes, origins } of sketches) {
    const { deme, first } = partitions[actor];
    views[deme].fitness.set(
      fitness.map((value) => oriented(plan.problem, value)),
      first,
    );
    views[deme].genotypes.set(genotypes, first);
    views[deme].origins.set(origins, first);
  }
  return views;
}
