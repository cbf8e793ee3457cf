import { InputError } from "../../core/input-error.ts";
import { hasGoal, oriented, type Problem, solves } from "../../core/problem.ts";
import { parseExpression } from "../../core/program/text/expression.ts";
import type { Group, PlannedRun } from "../design/design.ts";
import type { RunRecord } from "../saved/run-record.ts";

/** One run of a study. Its series are `best`, `bestOfRun`, `meanSize`, `evaluations`, its measures and `deme.…`. */
export class FinishedRun {
  readonly group: Group;
  readonly run: number;
  readonly seed: number;
  /** The last one. */
  readonly generation: number;
  /** The best of the run. */
  readonly program: string;
  private readonly problem: Problem;
  private readonly record: RunRecord;
  private readonly known: readonly string[];

  /** @param known The series that any of the study's groups has. */
  constructor({ group, run, seed, experiment }: PlannedRun, record: RunRecord, known: readonly string[]) {
    this.group = group;
    this.run = run;
    this.seed = seed;
    this.generation = record.series.best.length - 1;
    this.program = record.program;
    this.problem = experiment.problem;
    this.record = record;
    this.known = known;
  }

  /** The nodes in `program`. */
  get size(): number {
    return parseExpression(this.program).size;
  }

  /** A value for each generation that the run had. Empty if only other groups have the series. */
  series(name: string): Float64Array {
    if (Object.hasOwn(this.record.series, name)) return this.record.series[name];
    if (this.known.includes(name)) return new Float64Array();
    throw new InputError(`the study has no series "${name}"; it has ${this.known.join(", ")}`);
  }

  /** By default in the last generation. A run that stopped early keeps its final values. */
  at(name: string, generation = this.generation): number {
    return this.series(name)[Math.min(generation, this.generation)] ?? Number.NaN;
  }

  /**
   * The first generation that reached this fitness, by default the study's target, or `Infinity` if none did.
   * NaN if there is nothing to reach: the problem has no goal, and the study no target.
   */
  generationsTo(fitness = this.group.target): number {
    const { problem } = this;
    if (fitness === undefined && !hasGoal(problem)) return Number.NaN;
    const first = this.series("bestOfRun").findIndex((best) =>
      fitness === undefined ? solves(problem, this.loss(best)) : this.loss(best) <= oriented(problem, fitness),
    );
    return first < 0 ? Number.POSITIVE_INFINITY : first;
  }

  evaluationsTo(fitness?: number): number {
    const generation = this.generationsTo(fitness);
    return Number.isFinite(generation) ? this.at("evaluations", generation) : generation;
  }

  /** The last generation that this many evaluations paid for: −1 if not even the first. */
  generationAfter(evaluations: number): number {
    return this.series("evaluations").findLastIndex((spent) => spent <= evaluations);
  }

  /** A fitness turned so that lower is better, and invalid is worst, whichever way the problem points. */
  loss(fitness: number): number {
    return Number.isFinite(fitness) ? oriented(this.problem, fitness) : Number.POSITIVE_INFINITY;
  }
}
