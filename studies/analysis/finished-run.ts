import { oriented, type Problem, solves } from "../../core/problem.ts";
import type { Group, Trial } from "../design/design.ts";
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

  constructor({ group, run, seed, experiment }: Trial, record: RunRecord) {
    this.group = group;
    this.run = run;
    this.seed = seed;
    this.generation = record.series.best.length - 1;
    this.program = record.program;
    this.problem = experiment.problem;
    this.record = record;
  }

  /** A value for each generation that the run had. Empty if it has no such series. */
  series(name: string): Float64Array {
    return Object.hasOwn(this.record.series, name) ? this.record.series[name] : new Float64Array();
  }

  /** By default in the last generation. A run that stopped early keeps its final values. */
  at(name: string, generation = this.generation): number {
    return this.series(name)[Math.min(generation, this.generation)] ?? Number.NaN;
  }

  /** The first generation that reached this fitness, by default the study's target, or `Infinity` if none did. */
  generationsTo(fitness = this.group.target): number {
    const { problem } = this;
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
