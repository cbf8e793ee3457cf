import { type Awaitable, andThen } from "../../core/awaitable.ts";
import { CaseCache, type Cases, checkCaseValues } from "../../core/evaluation/cases.ts";
import { informedSample, randomSample } from "../../core/evaluation/down-sampling.ts";
import { type Evaluation, populationOf } from "../../core/evaluation/evaluation.ts";
import { programKey, recordedCases } from "../../core/evaluation/recorded-cases.ts";
import { createScorer, type Scorer } from "../../core/evaluation/scorer.ts";
import type { Population } from "../../core/population/population.ts";
import type { CaseChoice } from "../../core/problem.ts";
import type { Forest, Node } from "../../core/program/forest.ts";
import { Random } from "../../core/random.ts";
import type { EvaluationService } from "../evaluation/service.ts";
import type { Plan } from "../experiment/plan.ts";

/** The parents that an informed sample is drawn from: Boldi et al.'s share, and enough to tell cases apart. */
const INFORMANTS = { share: 0.01, least: 4 };

/** Gives one actor's programs their fitness and their per-case errors, on the cases of the present generation. */
export class DemeEvaluator {
  /** For the breeder: the last generation's errors while it breeds, and this one's while it chooses survivors. */
  readonly cases: Cases;
  choice?: CaseChoice;
  /** How many of this generation's offspring were timed out. */
  timeouts = 0;
  private readonly plan: Plan;
  private readonly forest: Forest;
  private readonly service: EvaluationService;
  /** A built-in problem is too quick for the service to pay, unless it is pooled. */
  private readonly direct?: Scorer;
  // Apart, so that a measure that writes to its rows cannot change a selection.
  private readonly breedingCases: CaseCache;
  private readonly censusCases: CaseCache;
  private recorded = new Map<number, Evaluation>();

  constructor(plan: Plan, forest: Forest, size: number, service: EvaluationService) {
    const { problem, seed } = plan;
    this.plan = plan;
    this.forest = forest;
    this.service = service;
    this.direct = plan.builtInProblem && !service.pooled ? createScorer(problem, forest, seed) : undefined;
    this.breedingCases = new CaseCache(problem, forest, seed);
    this.censusCases = new CaseCache(problem, forest, seed);
    this.cases = this.direct ? this.breedingCases : recordedCases(forest, () => this.recorded, this.breedingCases);
    if (plan.needsCases && problem.caseCount) checkCaseValues(size, this.sampleSize() ?? problem.caseCount);
  }

  /** The present generation's errors, for measures, which may ask for them generations later. */
  forCensus(): Cases {
    const { recorded } = this;
    return recorded.size > 0
      ? recordedCases(
          this.forest,
          () => recorded,
          this.censusCases,
          (row) => row.slice(),
        )
      : this.censusCases;
  }

  /** Fills idle slots while the other offspring are still being bred, unless their cases are yet to be chosen. */
  readonly scoreEarly = (root: Node): boolean =>
    !this.plan.problem.varies && this.service.scoreEarly(this.forest, root);

  beforeBreeding(): void {
    this.breedingCases.nextGeneration();
    this.censusCases.nextGeneration();
  }

  /** Turns to a generation's cases. */
  begin(generation: number, deme: number, parents: Population): Awaitable<void> {
    return andThen(this.sampleFor(generation, deme, parents), (sample) => this.resume(generation, sample));
  }

  resume(generation: number, sample?: Int32Array): void {
    this.choice = this.plan.problem.varies && { generation, sample };
    this.timeouts = 0;
    if (this.recorded.size > 0) this.recorded = new Map();
  }

  offspring(roots: Int32Array): Awaitable<Population> {
    if (this.direct) return this.direct(roots);
    return andThen(this.evaluate(roots), (evaluations) => {
      for (const { timedOut } of evaluations) if (timedOut) this.timeouts++;
      return populationOf(this.plan.problem, this.forest, roots, evaluations);
    });
  }

  /** Individuals from an earlier generation or another actor, scored on the present cases, with their errors at hand. */
  refreshed(population: Population): Awaitable<Population> {
    const { problem } = this.plan;
    if (this.direct || !(problem.varies || this.plan.needsCases)) return population;
    return andThen(this.evaluate(population.roots), (evaluations) => {
      if (!problem.varies) return population;
      const { fitness, columns = [] } = populationOf(problem, this.forest, population.roots, evaluations);
      return {
        ...population,
        fitness,
        columns: population.columns && [...columns, ...population.columns.slice(columns.length)],
      };
    });
  }

  private evaluate(roots: Int32Array): Awaitable<Evaluation[]> {
    return andThen(this.service.evaluate(this.forest, roots, this.choice), (evaluations) => {
      if (!this.plan.needsCases) return evaluations;
      for (const [place, evaluation] of evaluations.entries())
        this.recorded.set(programKey(this.forest, roots[place]), evaluation);
      return evaluations;
    });
  }

  private sampleSize(): number | undefined {
    const { problem } = this.plan;
    return problem.sampling && Math.max(1, Math.round(problem.sampling.share * (problem.caseCount ?? 0)));
  }

  private sampleFor(generation: number, deme: number, { roots }: Population): Awaitable<Int32Array | undefined> {
    const { problem, seed } = this.plan;
    const size = this.sampleSize();
    if (size === undefined) return undefined;
    if (!problem.sampling?.informed || generation === 0) {
      return randomSample(problem.caseCount ?? 0, size, new Random({ seed, purpose: "sample", generation }));
    }
    const random = new Random({ seed, purpose: "informed sample", deme, generation });
    const count = Math.min(roots.length, Math.max(INFORMANTS.least, Math.round(INFORMANTS.share * roots.length)));
    const informants = randomSample(roots.length, count, random).map((place) => roots[place]);
    return andThen(this.service.evaluate(this.forest, informants), (evaluations) => {
      const unanswered = new Float64Array(problem.caseCount ?? 0).fill(Number.POSITIVE_INFINITY);
      return informedSample(
        evaluations.map(({ errors = unanswered }) => errors),
        size,
        random,
      );
    });
  }
}
