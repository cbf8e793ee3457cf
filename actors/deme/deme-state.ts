import { type Awaitable, andThen } from "../../core/awaitable.ts";
import type { Breeder, BreederState, Offspring } from "../../core/population/breeding.ts";
import { asChildren, asFounders } from "../../core/population/inheritance.ts";
import { copyIndividual, headOf, type Population, vacantPopulation } from "../../core/population/population.ts";
import { tagged } from "../../core/population/tags.ts";
import { type Block, blockOf } from "../../core/population/torus.ts";
import { Forest } from "../../core/program/forest.ts";
import { unpackIndividuals } from "../../core/program/pack.ts";
import type { Census } from "../../metrics/measure.ts";
import type { EvaluationService } from "../evaluation/service.ts";
import type { Plan } from "../experiment/plan.ts";
import type { ExchangeMemory, Origin, Shard } from "../protocol.ts";
import type { Partition } from "../transport/partitions.ts";
import { breederFor } from "./breeders.ts";
import { DemeEvaluator } from "./deme-evaluator.ts";
import type { History } from "./history.ts";

/** One actor's individuals, and the step from one generation of them to the next. */
export class DemeState {
  readonly forest: Forest;
  readonly block?: Block;
  readonly breeder: Breeder;
  readonly evaluator: DemeEvaluator;
  population: Population;
  generation = 0;
  /** How many programs the latest generation made. */
  evaluations = 0;
  private readonly plan: Plan;
  private readonly partition: Partition;
  private readonly history: History;
  private readonly compact: Forest["compact"];
  private breederState?: BreederState;

  constructor(plan: Plan, partition: Partition, history: History, service: EvaluationService) {
    const { seed, problem } = plan;
    const { deme, first, size } = partition;
    const { breeding, grid } = plan.demes[deme];
    const forest = new Forest(problem.primitives, plan.tags);
    this.plan = plan;
    this.partition = partition;
    this.history = history;
    this.forest = forest;
    this.compact = forest.own();
    this.block = grid && blockOf(grid, first, size);
    this.evaluator = new DemeEvaluator(plan, forest, size, service);
    const refine = problem.refiner?.(forest, seed);
    const context = { forest, seed, deme, size, breeding, cases: this.evaluator.cases, refine };
    this.breeder = breederFor(plan.demes[deme], context, this.block);
    this.population = vacantPopulation({ forest }, 0);
  }

  breed(generation: number): Offspring {
    this.generation = generation;
    if (this.forest.crowded) this.compact(this.history.liveRoots());
    this.evaluator.beforeBreeding();
    if (this.breederState) this.breeder.restore?.(this.breederState);
    return this.breeder.breed(this.population, generation);
  }

  evaluate(offspring: Offspring): Awaitable<void> {
    const { evaluator, generation, population } = this;
    this.evaluations = offspring.roots.length;
    const scored = andThen(evaluator.begin(generation, this.partition.deme, population), () =>
      evaluator.offspring(offspring.roots),
    );
    return andThen(scored, (children) =>
      andThen(generation > 0 && !offspring.replaceAll ? evaluator.refreshed(population) : population, (parents) => {
        const evaluated =
          generation > 0 ? asChildren(children, this.plan.columns, offspring, parents) : this.founders(children);
        this.population = offspring.survivors(evaluated, parents);
      }),
    );
  }

  /** After individuals have come in from elsewhere. */
  refresh(): Awaitable<void> {
    return andThen(this.evaluator.refreshed(this.population), (population) => {
      this.population = population;
    });
  }

  /** Ends the generation, and keeps it for the supervisor's questions. */
  remember(memory: ExchangeMemory | undefined): Census {
    const census = this.census();
    this.history.add({
      population: this.population,
      census,
      breeder: this.breederState,
      memory,
      sample: this.evaluator.choice?.sample,
    });
    return census;
  }

  saveBreeder(): void {
    this.breederState = this.breeder.save?.();
  }

  restore({ generation, shards }: Origin): void {
    const [{ individuals, breeder, sample }] = shards;
    this.evaluator.resume(generation, sample);
    this.generation = generation;
    this.population = this.block ? this.cellsFrom(this.block, shards) : unpackIndividuals(this.forest, individuals);
    this.breederState = breeder && {
      data: breeder.data,
      individuals: breeder.individuals && unpackIndividuals(this.forest, breeder.individuals),
    };
  }

  census(): Census {
    const { population, block, generation } = this;
    const { deme, first } = this.partition;
    const { forest, roots, fitness, columns } = block ? headOf(population, block.size) : population;
    const grid = block && { block, population };
    return {
      forest,
      roots,
      fitness,
      columns,
      cases: this.evaluator.forCensus(),
      seed: this.plan.seed,
      generation,
      deme,
      first,
      grid,
    };
  }

  private founders(scored: Population): Population {
    const { plan, partition, forest } = this;
    const first = plan.demes.slice(0, partition.deme).reduce((sum, { size }) => sum + size, partition.first);
    const roots = plan.tags ? scored.roots.map((root, place) => tagged(forest, root, first + place)) : scored.roots;
    return asFounders({ ...scored, roots }, plan.columns, first);
  }

  /** The snapshot may have been taken of other blocks. */
  private cellsFrom({ cells }: Block, shards: readonly Shard[]): Population {
    const population = vacantPopulation({ forest: this.forest, columns: shards[0].individuals.columns }, cells.length);
    for (const { first, individuals } of shards) {
      const saved = unpackIndividuals(this.forest, individuals);
      for (let place = 0; place < cells.length; place++) {
        const index = cells[place] - first;
        if (index >= 0 && index < saved.roots.length) copyIndividual(saved, index, population, place);
      }
    }
    return population;
  }
}
