import type { BreederState } from "../../core/population/breeding.ts";
import type { Population } from "../../core/population/population.ts";
import { packIndividuals } from "../../core/program/pack.ts";
import type { Census } from "../../metrics/measure.ts";
import type { ExchangeMemory, Shard } from "../protocol.ts";

/** One actor at the end of a generation. */
export interface PastGeneration {
  /** On a grid it includes the border. `census` is a view of it. */
  readonly population: Population;
  readonly census: Census;
  readonly breeder?: BreederState;
  readonly memory?: ExchangeMemory;
  readonly sample?: Int32Array;
}

/** The generations that the supervisor may still ask about, however far ahead the actor is. */
export class History {
  private readonly generations = new Map<number, PastGeneration>();

  add(past: PastGeneration): void {
    this.generations.set(past.census.generation, past);
  }

  census(generation: number): Census | undefined {
    return this.generations.get(generation)?.census;
  }

  shard(generation: number): Shard | undefined {
    const past = this.generations.get(generation);
    if (!past) return undefined;
    const { census, breeder, memory, sample } = past;
    return {
      deme: census.deme,
      first: census.first,
      individuals: packIndividuals(census),
      memory,
      sample,
      breeder: breeder && {
        data: breeder.data,
        individuals: breeder.individuals && packIndividuals(breeder.individuals),
      },
    };
  }

  forgetBefore(generation: number): void {
    for (const kept of this.generations.keys()) if (kept < generation) this.generations.delete(kept);
  }

  /** What compaction must keep. The latest generation is always among them. */
  liveRoots(): Int32Array[] {
    return [...this.generations.values()].flatMap(({ population, breeder }) =>
      breeder?.individuals ? [population.roots, breeder.individuals.roots] : [population.roots],
    );
  }
}
