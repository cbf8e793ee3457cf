import fc from "fast-check";
import { randomSample } from "../../../core/evaluation/down-sampling.ts";
import { type Evaluation, evaluationsOf } from "../../../core/evaluation/evaluation.ts";
import { type CaseChoice, oriented, type Problem } from "../../../core/problem.ts";
import { Forest } from "../../../core/program/forest.ts";
import type { Program } from "../../../core/program/program.ts";
import { Random } from "../../../core/random.ts";
import { addedApart } from "../forests.ts";
import { programs } from "../programs.ts";
import { checkAsyncLaws, ensure, ensureEqual, type LawOptions, type Laws, seeds } from "../verdict.ts";

interface Example {
  readonly batch: readonly Program[];
  readonly runSeed: number;
  readonly generation: number;
}

/**
 * Rejects with a `LawError` unless a program's evaluation depends only on that program, the seed and, where the cases
 * vary, the generation. Unlike `checkProblem`, it awaits fitness, and has several calls under way at once.
 */
export function checkEvaluation(problem: Problem, options: LawOptions = {}): Promise<void> {
  const { primitives, varies, sampling, caseCount = 0, concurrency = 1 } = problem;

  /** Scores programs one at a time, all with one evaluator. */
  function scorer(seed: number, fresh: boolean): (program: Program, choice?: CaseChoice) => Promise<Evaluation> {
    const forest = new Forest(primitives);
    const evaluate = problem.evaluator(forest, seed, { fresh });
    return async (program, choice) =>
      (await evaluationsOf(problem, evaluate, { roots: addedApart(forest, [program]), choice, wantsCases: true }))[0];
  }

  function ensureAlike(found: Evaluation, expected: Evaluation, circumstance: string): void {
    if (!found.timedOut && !expected.timedOut) ensureEqual(found, expected, circumstance);
  }

  const laws: Laws<Example, Promise<void>> = {
    async "scores a program alike whatever else is under way"({ batch, runSeed, generation }) {
      const choice = varies && { generation };
      const score = scorer(runSeed, false);
      const overlapping = batch.slice(0, concurrency);
      const together = await Promise.all(overlapping.map((program) => score(program, choice)));
      for (const [index, program] of overlapping.entries()) {
        ensureAlike(together[index], await scorer(runSeed, true)(program, choice), `for ${program} beside others`);
      }
    },
    async "scores a program alike whatever was scored before"({ batch, runSeed, generation }) {
      const choice = varies && { generation };
      const score = scorer(runSeed, false);
      for (const program of batch) await score(program, varies && { generation: generation + 1 });
      ensureAlike(
        await score(batch[0], choice),
        await scorer(runSeed, true)(batch[0], choice),
        `for ${batch[0]} after others`,
      );
    },
    async "fills each of its columns to its width"({ batch: [program], runSeed }) {
      const { columns, fitness } = await scorer(runSeed, true)(program);
      for (const { name, width } of Number.isFinite(fitness) ? (problem.columns ?? []) : []) {
        ensure(columns?.[name]?.length === width, () => `${program} has no ${width} values for "${name}"`);
      }
    },
    async "gives finite objectives, the first being the fitness"({ batch: [program], runSeed }) {
      const objectives = problem.columns?.filter(({ direction }) => direction) ?? [];
      if (objectives.length === 0) return;
      const { columns, fitness } = await scorer(runSeed, true)(program);
      if (!Number.isFinite(fitness)) return;
      const values = objectives.map(({ name }) => columns?.[name]?.[0]);
      const holds = values.every(Number.isFinite) && values[0] === oriented(problem, fitness);
      ensure(holds, () => `${program} has the fitness ${oriented(problem, fitness)} and the objectives ${values}`);
    },
    async "gives a sampled case the error that it has among all"({ batch: [program], runSeed, generation }) {
      if (!sampling) return;
      const sample = randomSample(caseCount, Math.ceil(caseCount / 2), new Random({ seed: runSeed, purpose: "laws" }));
      const score = scorer(runSeed, true);
      const [all, some] = [await score(program, { generation }), await score(program, { generation, sample })];
      const expected = Float64Array.from(sample, (place) => all.errors?.[place] ?? Number.NaN);
      ensureAlike(
        { fitness: 0, errors: some.errors, timedOut: some.timedOut },
        { fitness: 0, errors: expected, timedOut: all.timedOut },
        `for ${program}`,
      );
    },
  };

  const batch = fc.uniqueArray(programs(primitives), { selector: String, minLength: 1, maxLength: 4 });
  return checkAsyncLaws(
    "evaluation",
    fc.record({ batch, runSeed: seeds, generation: fc.nat(1000) }),
    laws,
    options,
    {},
  );
}
