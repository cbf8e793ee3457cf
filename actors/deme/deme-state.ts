import { FOREST_MEMORIES } from "#platform/workers";
import { type Awaitable, andThen } from "../../core/awaitable.ts";
import type { Breeder, BreederState, Breeding, Offspring } from "../../core/population/breeding.ts";
import { asChildren, asFounders } from "../../core/population/inheritance.ts";
import { copyIndividual, headOf, type Population, vacantPopulation } from "../../core/population/population.ts";
import { taggedFounders } from "../../core/population/tags.ts";
import { type Block, blockOf } from "../../core/population/torus.ts";
import { subtreesOf } from "../../core/problem.ts";
import { Forest } from "../../core/program/forest.ts";
import { unpackIndividuals } from "../../core/program/pack.ts";
import { Random } from "../../core/random.ts";
import type { Census } from "../../metrics/measure.ts";
import type { EvaluationService } from "../evaluation/service.ts";
import type { Plan } from "../experiment/plan.ts";
import type { Directive, ExchangeMemory, Origin, Shard, Steered } from "../protocol.ts";
import { breedingIn } from "../steering/settings.ts";
import type { Partition } from "../transport/partitions.ts";
import { breederFactory } from "./breeders.ts";
import { DemeEvaluator } from "./deme-evaluator.ts";
import type { History } from "./history.ts";
import { injected, type NewcomerSetting, type Newcomers, withinNewLimits } from "./newcomers.ts";

/** One actor's individuals, and the step from one generation of them to the next. */
export class DemeState {
  readonly forest: Forest;
  readonly block?: Block;
  breeder: Breeder;
  breeding: Breeding;
  /** How commands have changed the migration. */
  migrations: Steered["migrations"] = [];
  readonly evaluator: DemeEvaluator;
  population: Population;
  generation = 0;
  /** How many programs the latest generation made. */
  evaluations = 0;
  private readonly plan: Plan;
  private readonly partition: Partition;
  private readonly history: History;
  private readonly compact: Forest["compact"];
  private readonly breederWith: (breeding: Breeding, seed?: number) => Breeder;
  private breederState?: BreederState;
  /** The changes in `breeding`, as text. */
  private changes?: string;
  private directive?: Directive;

  constructor(plan: Plan, partition: Partition, history: History, service: EvaluationService) {
    const { seed, problem } = plan;
    const { deme, first, size } = partition;
    const { breeding, grid } = plan.demes[deme];
    const forest = new Forest(problem.primitives, plan.tags);
    this.plan = plan;
    this.partition = partition;
    this.history = history;
    this.forest = forest;
    this.compact = forest.own(size / plan.population, FOREST_MEMORIES);
    this.block = grid && blockOf(grid, first, size);
    this.evaluator = new DemeEvaluator(plan, forest, size, service);
    const refine = problem.refiner?.(forest, seed);
    const subtrees = () => subtreesOf(problem, forest, seed);
    this.breederWith = breederFactory(
      plan.demes[deme],
      {
        forest,
        seed,
        deme,
        size,
        cases: this.evaluator.cases,
        refine,
        subtrees,
        scoreEarly: this.evaluator.scoreEarly,
      },
      this.block,
    );
    this.breeding = breeding;
    this.breeder = this.breederWith(breeding);
    this.population = vacantPopulation({ forest }, 0);
  }

  turnTo(generation: number, directive?: Directive): void {
    this.generation = generation;
    if (this.forest.crowded) this.compact(this.history.liveRoots());
    this.evaluator.beforeBreeding();
    if (this.directive?.restart) this.breeder = this.breederWith(this.breeding);
    this.directive = directive;
    if (directive) this.steer(directive);
  }

  /**
   * The coming population with only a block's edge in it, if that can be known before the rest is bred. Its programs
   * come up again with the rest, and their fitness is then remembered.
   */
  edge(): Awaitable<Population> | undefined {
    const { plan, population, generation } = this;
    // New cases or a command would yet change these cells, and a time limit could judge them otherwise the next time.
    if (this.directive || plan.problem.varies || plan.problem.timeLimit !== undefined) return undefined;
    const offspring = this.breeder.breedEdge?.(population, generation);
    if (!offspring) return undefined;
    return andThen(this.evaluator.offspring(offspring.roots), (children) =>
      offspring.survivors(asChildren(children, plan.columns, offspring, population, this.firstFounder()), population),
    );
  }

  breed(): Offspring {
    const { generation, directive } = this;
    if (directive?.restart) {
      // Streams are keyed by the seed, so the same one would draw generation 0 again.
      const seed = new Random({ seed: this.plan.seed, purpose: "restart", generation }).int(2 ** 31);
      this.breeder = this.breederWith({ ...this.breeding, initialPrograms: [] }, seed);
      return this.breeder.seed();
    }
    if (this.breederState) this.breeder.restore?.(this.breederState);
    return this.breeder.breed(this.population, generation);
  }

  evaluate(offspring: Offspring): Awaitable<void> {
    const { evaluator, generation, population, directive } = this;
    const founding = generation === 0 || directive?.restart;
    this.evaluations = offspring.roots.length;
    const scored = andThen(evaluator.begin(generation, this.partition.deme, population), () =>
      evaluator.offspring(offspring.roots),
    );
    return andThen(scored, (children) =>
      andThen(founding || offspring.replaceAll ? population : evaluator.refreshed(population), (parents) => {
        const evaluated = founding
          ? this.founders(children)
          : asChildren(children, this.plan.columns, offspring, parents, this.firstFounder());
        this.population = offspring.survivors(evaluated, parents);
        if (!directive) return;
        return andThen(this.bringIn(withinNewLimits), () =>
          this.bringIn((setting) => injected(setting, directive.programs)),
        );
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

  restore({ generation, shards, steered }: Origin): void {
    if (steered) this.steer(steered);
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
      maximize: this.plan.problem.maximize,
      descriptors: this.plan.descriptors,
      generation,
      deme,
      first,
      undivided: this.partition.size === this.plan.population,
      grid,
    };
  }

  private steer({ breeding, migrations }: Steered): void {
    this.migrations = migrations;
    // Null is what a checkpoint or a message makes of none.
    const changes = JSON.stringify(breeding ?? undefined);
    if (changes === this.changes) return;
    this.changes = changes;
    this.breeding = breedingIn(this.plan, this.partition.deme, breeding);
    this.breeder = this.breederWith(this.breeding);
  }

  private bringIn(choose: (setting: NewcomerSetting) => Newcomers): Awaitable<void> {
    const { plan, population, breeding, block, generation } = this;
    const { deme } = this.partition;
    const grid = block && { block, cells: plan.demes[deme].size };
    const { roots, join } = choose({
      population,
      breeding,
      grid,
      key: { seed: plan.seed, deme, generation },
      admit: this.breeder.admit,
    });
    if (roots.length === 0) return;
    this.evaluations += roots.length;
    return andThen(this.evaluator.offspring(roots), (scored) => {
      // All as one founder, so that it plays no part which of them a block holds.
      const numbered = plan.columns.map((column) => ({
        ...column,
        first: () => column.first(plan.population * generation),
      }));
      this.population = join(population, asFounders(scored, numbered, 0));
    });
  }

  /** Those of a restart are numbered after all earlier ones. */
  private firstFounder(): number {
    const { plan, partition, generation } = this;
    return plan.demes
      .slice(0, partition.deme)
      .reduce((sum, { size }) => sum + size, partition.first + plan.population * generation);
  }

  /** Those of a restart have no tags. */
  private founders(scored: Population): Population {
    const { plan, forest, generation } = this;
    const first = this.firstFounder();
    const roots = plan.tags && generation === 0 ? taggedFounders(forest, scored.roots, first) : scored.roots;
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
