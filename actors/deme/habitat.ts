import { CaseCache } from "../../core/cases.ts";
import type { Breeder, Offspring } from "../../core/population/breeding.ts";
import { demeBreeder } from "../../core/population/deme-breeder.ts";
import { gridBreeder } from "../../core/population/grid-breeder.ts";
import { asFounders } from "../../core/population/lineage.ts";
import { copyIndividual, fittestIndex, type Population, vacantPopulation } from "../../core/population/population.ts";
import { type Block, blockOf } from "../../core/population/torus.ts";
import { Forest } from "../../core/program/forest.ts";
import { packIndividuals, unpack, unpackIndividuals } from "../../core/program/pack.ts";
import { createScorer, type Scorer } from "../../core/scorer.ts";
import type { Census } from "../../metrics/measure.ts";
import type { MeasureSet } from "../../metrics/observers/measure-set.ts";
import type { Plan } from "../experiment/plan.ts";
import type { ExchangeMemory, MessageOf, Packet, Shard } from "../protocol.ts";
import type { Partition } from "../transport/partitions.ts";
import { borderExchange } from "./border-exchange.ts";
import type { Exchange, Inbox } from "./exchange.ts";
import { migrationExchange } from "./migration-exchange.ts";
import { Records } from "./records.ts";

interface Past {
  readonly population: Population;
  readonly memory?: ExchangeMemory;
}

/** The work of one actor: its forest, its population, and the recent generations that may still be asked about. */
export class Habitat {
  private readonly plan: Plan;
  private readonly actor: number;
  private readonly partition: Partition;
  private readonly forest: Forest;
  private readonly block?: Block;
  private readonly breeder: Breeder;
  private readonly scorer: Scorer;
  private readonly exchange: Exchange;
  private readonly past = new Map<number, Past>();
  private readonly records = new Records();
  // Apart, so that a measure that writes to its rows cannot change a selection.
  private readonly breedingCases: CaseCache;
  private readonly censusCases: CaseCache;
  private generation = 0;
  private population: Population;
  private evaluations = 0;

  constructor(plan: Plan, partitions: readonly Partition[], actor: number) {
    const { seed, problem, migration } = plan;
    const { deme, first, size } = partitions[actor];
    const { breeding, grid } = plan.demes[deme];
    const forest = new Forest(problem.primitives, plan.lineage.tags);
    const block = grid && blockOf(grid, first, size);
    this.plan = plan;
    this.actor = actor;
    this.partition = partitions[actor];
    this.forest = forest;
    this.block = block;
    this.scorer = createScorer(problem, forest, seed);
    this.breedingCases = new CaseCache(problem, forest, seed);
    this.censusCases = new CaseCache(problem, forest, seed);
    const breedingContext = {
      forest,
      seed,
      deme,
      breeding,
      cases: this.breedingCases,
      refine: problem.refiner?.(forest, seed),
    };
    this.breeder =
      grid && block ? gridBreeder(breedingContext, block, grid.replacement) : demeBreeder(breedingContext, size);
    this.exchange = migration
      ? migrationExchange({ seed, deme, limits: breeding, migration, read: (measureSet) => this.readOwn(measureSet) })
      : borderExchange(actor, partitions, block);
    this.population = vacantPopulation({ forest }, 0);
  }

  seed(): Offspring {
    return this.breeder.seed();
  }

  breed(generation: number): Offspring {
    this.generation = generation;
    if (this.forest.crowded) {
      const live = new Set([this.population, ...Array.from(this.past.values(), ({ population }) => population)]);
      this.forest.compact(Array.from(live, ({ roots }) => roots));
    }
    this.breedingCases.nextGeneration();
    this.censusCases.nextGeneration();
    return this.breeder.breed(this.population, generation);
  }

  evaluate(offspring: Offspring): void {
    this.evaluations = offspring.roots.length;
    this.population = offspring.survivors(this.scorer(offspring.roots));
    if (this.generation > 0) return;
    const { deme, first, size } = this.partition;
    const firstFounder = this.plan.demes.slice(0, deme).reduce((sum, earlier) => sum + earlier.size, first);
    this.population = asFounders(this.population, size, firstFounder, this.plan.lineage);
  }

  offer(): readonly Packet[] {
    return this.exchange.offer(this.population, this.generation);
  }

  /** Ends the generation with its report, unless a packet is still missing. */
  conclude(inbox: Inbox): MessageOf<"report"> | undefined {
    const { actor, generation, population, exchange, forest, evaluations } = this;
    const packets = inbox.take(generation, exchange.senders(generation));
    if (!packets) return undefined;
    const arrivals = exchange.absorb(population, packets, generation);
    this.past.set(generation, { population, memory: exchange.memory });

    const census = this.censusOf(population, generation);
    const { roots, fitness } = census;
    let nodes = 0;
    for (let index = 0; index < roots.length; index++) nodes += forest.size(roots[index]);
    const record = this.records.newBest(census)?.program;
    const entrants = this.plan.front ? this.records.newToFront(census) : [];
    const best = fitness[fittestIndex(fitness)];
    return {
      type: "report",
      actor,
      generation,
      best,
      record,
      entrants,
      nodes,
      evaluations,
      arrivals,
      shares: this.plan.measureSet.share(census),
    };
  }

  /** Takes over from a snapshot, which may have been cut into other blocks. Gives the packets to send again. */
  restore({ generation, shards, best }: NonNullable<MessageOf<"begin">["from"]>): readonly Packet[] {
    const { forest, block, exchange } = this;
    const population = vacantPopulation(
      { forest, ancestors: shards[0].individuals.ancestors },
      block?.cells.length ?? this.partition.size,
    );
    for (const { first, individuals, memory } of shards) {
      const saved = unpackIndividuals(forest, individuals);
      for (let place = 0; place < population.roots.length; place++) {
        const index = (block?.cells[place] ?? place) - first;
        if (index >= 0 && index < saved.roots.length) copyIndividual(saved, index, population, place);
      }
      exchange.memory = memory;
    }
    this.generation = generation;
    this.population = population;
    this.records.best = best;
    this.past.set(generation, { population, memory: exchange.memory });
    return exchange.memory?.outbox ?? [];
  }

  census(generation: number): Census | undefined {
    const past = this.past.get(generation);
    return past && this.censusOf(past.population, generation);
  }

  shard(generation: number): Shard | undefined {
    const census = this.census(generation);
    return (
      census && {
        deme: census.deme,
        first: census.first,
        individuals: packIndividuals(census),
        memory: this.past.get(generation)?.memory,
      }
    );
  }

  forgetBefore(generation: number): void {
    for (const kept of this.past.keys()) if (kept < generation) this.past.delete(kept);
  }

  private censusOf(population: Population, generation: number): Census {
    const { forest, block } = this;
    const { deme, first, size } = this.partition;
    const roots = population.roots.subarray(0, size);
    const fitness = population.fitness.subarray(0, size);
    const ancestors = population.ancestors?.subarray(0, size);
    return {
      forest,
      roots,
      fitness,
      ancestors,
      cases: this.censusCases,
      seed: this.plan.seed,
      generation,
      deme,
      first,
      grid: block && { block, population },
    };
  }

  /** A migration rule is a setting, not an observer, so here a measure that throws does fail the run. */
  private readOwn(measureSet: MeasureSet): Record<string, number> {
    const census = this.censusOf(this.population, this.generation);
    const [best] = unpack(this.forest, this.records.bestWith(census).program);
    const { values, errors } = measureSet.readAlone(census, best, this.plan.logBase);
    for (const [name, message] of errors) throw new Error(`the migration rule's measure ${name} failed: ${message}`);
    return values;
  }
}
