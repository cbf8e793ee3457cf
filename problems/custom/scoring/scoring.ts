import { type Awaitable, andThen, isThenable, orElse } from "../../../core/awaitable.ts";
import { InputError, messageOf } from "../../../core/input-error.ts";
import type { Batch, CaseChoice, CaseEvaluator, Details, Evaluator, EvaluatorOptions } from "../../../core/problem.ts";
import type { Forest, Node } from "../../../core/program/forest.ts";
import { Program } from "../../../core/program/program.ts";
import { type CheckedDefinition, hasCases, variesOf } from "../definition.ts";
import { isAsync, type Language } from "../language.ts";
import { Calls, eachInTurn, TIMED_OUT } from "./calls.ts";
import { allCases, type CaseList, caseListOf } from "./case-lists.ts";
import { byColumns, type CaseResults, type CaseRunner, type CaseRunnerFactory, caseByCase } from "./case-runners.ts";
import { callHook } from "./hooks.ts";
import { type AnswerReader, answerReader } from "./numbers.ts";
import { checkedErrors, fitnessFrom, outputRow } from "./results.ts";
import { pureSubtrees } from "./subtrees.ts";

const QUOTED_CHARACTERS = 200;
const CACHE_MEGABYTES = 64;

type Found = (place: number, results: CaseResults | typeof TIMED_OUT) => void;

/** One list of cases, with its runners once they are needed. */
interface Runners {
  readonly list: CaseList;
  plain?: CaseRunner;
  cached?: CaseRunner;
}

const keyOf = ({ generation, sample, heldOut }: CaseChoice): string => `${generation} ${sample} ${heldOut}`;

/** Whether subtrees' values can be kept, which takes pure functions and an `error` that is simply called. */
export function keepsValues(definition: CheckedDefinition, { operations }: Language): boolean {
  return hasSimpleError(definition) && operations.every(({ kind }) => kind !== "lazy");
}

function hasSimpleError({ error, timeout, retries }: CheckedDefinition): boolean {
  return error !== undefined && error.length < 3 && !isAsync(error) && timeout === undefined && retries === 0;
}

/** How a problem of plain functions scores its programs. */
export class Scoring {
  /** Unknown until the first call, unless the function is declared `async`. */
  awaited?: boolean;
  /** As far as its definition shows, since what is learnt later must not change a plan. */
  readonly slow: boolean;
  readonly allCases: (seed: number) => unknown[];
  private readonly definition: CheckedDefinition;
  private readonly read?: AnswerReader;
  private readonly plain: CaseRunnerFactory;
  private readonly cached?: CaseRunnerFactory;
  private readonly subtrees?: ReturnType<typeof pureSubtrees>;
  /** For all the cases: by run, so that its demes share what is kept, and by each of its forests. */
  private readonly shared = new WeakMap<object, Runners>();

  constructor(definition: CheckedDefinition, language: Language) {
    const { error, simulate, evaluate, evaluateBatch, cacheMegabytes = CACHE_MEGABYTES } = definition;
    this.definition = definition;
    this.awaited = [error, simulate, evaluate, evaluateBatch].some(isAsync) || undefined;
    this.slow = Boolean(this.awaited || evaluateBatch || definition.timeout);
    this.allCases = allCases(definition);
    this.read = answerReader(definition);
    this.plain = caseByCase(language, definition);
    this.cached =
      error && keepsValues(definition, language) ? byColumns(language, error, cacheMegabytes * 2 ** 20) : undefined;
    if (hasSimpleError(definition) && !language.primitives.layout) this.subtrees = pureSubtrees(language, definition);
  }

  evaluator(forest: Forest, seed: number, { fresh = false, run = forest }: EvaluatorOptions = {}): Evaluator {
    const { definition } = this;
    const whole = this.runnersOf(run, seed);
    this.shared.set(forest, whole);
    let latest: { readonly key?: string; readonly runners: Runners } = { runners: whole };
    return (batch) => {
      const { fitness, details, choice } = batch;
      if (choice && keyOf(choice) !== latest.key) {
        latest = { key: keyOf(choice), runners: { list: caseListOf(definition, whole.list.cases, seed, choice) } };
      }
      return this.run(forest, batch, choice ? latest.runners : whole, fresh, (place, results) => {
        if (this.read && results !== TIMED_OUT) {
          const reading = this.read(results, forest, batch.roots[place]);
          fitness[place] = reading.fitness;
          const rows = batch.wantsCases && this.detailsOf(reading.results);
          if (details) details[place] = { ...rows, columns: reading.columns };
          return;
        }
        fitness[place] = results === TIMED_OUT ? Number.NaN : fitnessFrom(definition, results);
        if (details && (batch.wantsCases || results === TIMED_OUT)) details[place] = this.detailsOf(results);
      });
    };
  }

  cases(forest: Forest, seed: number): CaseEvaluator {
    const rows = (read: (results: CaseResults) => Float64Array) => (roots: Int32Array) => {
      const runners = this.runnersOf(forest, seed);
      const found: Float64Array[] = [];
      const invalid = (): Float64Array => new Float64Array(runners.list.cases.length).fill(Number.POSITIVE_INFINITY);
      const pending =
        this.awaited ||
        this.run(forest, { roots }, runners, false, (place, results) => {
          found[place] =
            results === TIMED_OUT ? invalid() : read(this.read?.(results, forest, roots[place]).results ?? results);
        });
      if (!pending) return found;
      if (isThenable(pending)) pending.catch(() => {});
      throw new InputError(
        `the problem "${this.definition.name}" is awaited, so it has per-case errors only for the population, and only if something \`needs\` "cases"`,
      );
    };
    const subtrees = this.subtrees?.(this.allCases(seed));
    return { errors: rows((results) => checkedErrors(results).slice()), outputs: rows(outputRow), subtrees };
  }

  private runnersOf(owner: object, seed: number): Runners {
    const runners = this.shared.get(owner) ?? { list: caseListOf(this.definition, this.allCases(seed), seed) };
    this.shared.set(owner, runners);
    return runners;
  }

  /** One call at a time. Whatever goes wrong, the message shows the program. */
  private run(
    forest: Forest,
    { roots, signal }: Pick<Batch, "roots" | "signal">,
    runners: Runners,
    fresh: boolean,
    found: Found,
  ): Awaitable<void> {
    const { definition } = this;
    const size = definition.evaluateBatch ? definition.batchSize : 1;
    const score = (first: number, count: number): Awaitable<void> => {
      const calls = new Calls(definition, runners.list.generation, signal);
      if (definition.error || definition.simulate) {
        return andThen(this.runnerOf(runners, fresh)(forest, roots[first], calls), (results) => found(first, results));
      }
      const batch = roots.subarray(first, first + count);
      return andThen(callHook(definition, runners.list, forest, batch, calls), (all) => {
        // Which programs come together depends on the placement, so one that is late must not make the others invalid.
        if (batch.length > 1 && all[0] === TIMED_OUT)
          return eachInTurn(batch.length, (index) => score(first + index, 1));
        for (const [index, results] of all.entries()) found(first + index, results);
      });
    };
    return eachInTurn(Math.ceil(roots.length / size), (index) => {
      const scored = orElse(
        () => score(index * size, size),
        (cause) => this.fail(forest, roots[index * size], cause),
      );
      this.awaited ||= scored !== undefined;
      return scored;
    });
  }

  /** Values are kept only once `error` is known to answer at once, as it is then called for all the cases together. */
  private runnerOf(runners: Runners, fresh: boolean): CaseRunner {
    if (this.cached && this.awaited === false && !fresh) {
      runners.cached ??= this.cached(runners.list);
      return runners.cached;
    }
    runners.plain ??= this.plain(runners.list);
    return runners.plain;
  }

  private detailsOf(results: CaseResults | typeof TIMED_OUT): Details {
    if (results === TIMED_OUT) return { timedOut: true };
    if (!hasCases(this.definition)) return {};
    const errors = checkedErrors(results).slice();
    if (results.outputs === results.errors)
      return { errors, outputs: errors.some(Number.isNaN) ? errors.slice() : errors };
    // Otherwise `cases` works them out again, mostly from the kept values, should anything ask.
    return { errors, outputs: this.awaited || this.slow || variesOf(this.definition) ? outputRow(results) : undefined };
  }

  private fail(forest: Forest, root: Node, cause: unknown): never {
    const text = String(Program.detach(forest, [root])[0]);
    const program = text.length > QUOTED_CHARACTERS ? `${text.slice(0, QUOTED_CHARACTERS)}…` : text;
    const Failure = cause instanceof InputError ? InputError : Error;
    const which = this.definition.evaluateBatch ? "the batch that begins with " : "";
    throw new Failure(`the problem "${this.definition.name}" failed on ${which}${program}: ${messageOf(cause)}`, {
      cause,
    });
  }
}
