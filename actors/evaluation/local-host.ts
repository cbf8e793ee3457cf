import { type Awaitable, isThenable } from "../../core/awaitable.ts";
import { type Evaluation, evaluationsOf } from "../../core/evaluation/evaluation.ts";
import type { Evaluator } from "../../core/problem.ts";
import type { Forest } from "../../core/program/forest.ts";
import type { Plan } from "../experiment/plan.ts";
import type { EvaluationHost, Pace, Work } from "./dispatcher.ts";

export const THIS_PROCESS = "this process";

/** Scores programs on this thread, and learns what that costs. */
export class LocalHost implements EvaluationHost, Pace {
  readonly process = THIS_PROCESS;
  awaited: boolean;
  msPerProgram?: number;
  /** The least that a fresh scoring has taken, which a cold start or a busy machine cannot raise. */
  leastMs?: number;
  /** All the time spent on programs, fresh scorings apart. */
  busyMs = 0;
  private readonly plan: Plan;
  private readonly evaluators = new WeakMap<Forest, Evaluator>();

  constructor(plan: Plan) {
    this.plan = plan;
    this.awaited = plan.problem.awaited ?? false;
  }

  evaluate({ forest, roots, choice, fresh }: Work, signal?: AbortSignal): Awaitable<Evaluation[]> {
    const { problem, seed, needsCases } = this.plan;
    const evaluator = this.evaluators.get(forest) ?? problem.evaluator(forest, seed, { fresh, run: this });
    this.evaluators.set(forest, evaluator);
    const startedAt = performance.now();
    const wantsCases = !fresh && (needsCases || problem.sampling?.informed);
    const evaluations = evaluationsOf(problem, evaluator, { roots, choice, signal, wantsCases });
    const ms = performance.now() - startedAt;
    if (isThenable(evaluations)) this.awaited = true;
    else if (fresh) this.leastMs = Math.min(this.leastMs ?? ms, ms / roots.length);
    else {
      this.busyMs += ms;
      this.measured(ms / roots.length);
    }
    return evaluations;
  }

  measured(msPerProgram: number): void {
    this.msPerProgram = (msPerProgram + (this.msPerProgram ?? msPerProgram)) / 2;
  }
}
