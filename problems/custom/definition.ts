import { z } from "zod";
import { InputError } from "../../core/input-error.ts";
import { grouped } from "../../core/numbers.ts";
import { isProgramNumber, MAX_OBJECTIVES } from "../../core/objectives/objectives.ts";
import { callable, numberBetween, oneOf, parseOptions, wholeNumber } from "../../core/parts/options.ts";
import { DIRECTIONS, type Direction } from "../../core/population/columns.ts";
import type { Problem } from "../../core/problem.ts";
import type { Program } from "../../core/program/program.ts";
import type { Random } from "../../core/random.ts";
import {
  application,
  type Callback,
  constant,
  described,
  isAsync,
  Language,
  type Operation,
  terminal,
} from "./language.ts";
import type { CallContext } from "./scoring/calls.ts";
import { type DefinedFunction, type ProgramFunction, type TreeOptions, treeFields, untypedBranching } from "./trees.ts";

/** A function, or where its parameters do not show its arity, both. */
type WithArity<Apply> = Apply | { readonly arity: number; readonly compute: Apply };

type Answer<Value> = Value | PromiseLike<Value>;
type Draw<Value> = (random: Random) => Value;
/** With objectives or descriptors, an answer may give them by name. That of one case gives its `error` too. */
type Numbers = number | Readonly<Record<string, number>>;
type Score = Numbers | ArrayLike<Numbers> | Readonly<Record<string, number | ArrayLike<number>>>;

/**
 * A program reads a `State` and gives a `Value`. Under `error` the state is a case; under `simulate` it is whatever
 * that gives to `run`.
 */
export interface ProblemDefinition<
  Case = undefined,
  State = Case,
  Value = number,
  Tree extends string = never,
  Trees = [Tree] extends [never] ? unknown : Record<Tree, Value>,
> {
  /** @default "custom" */
  readonly name?: string;
  /** A list, or a function that draws one from the run's seed. */
  readonly cases?: readonly Case[] | ((random: Random) => readonly Case[]);

  /** Each generation's own cases. With `cases` too, the run's best is judged on those; alone, it is a moving target. */
  readonly casesAt?: (generation: number, random: Random) => readonly Case[];
  /** Scores each generation on only this share of the cases: a random one, or one that tells the parents apart. */
  readonly sample?: { readonly share: number; readonly informed?: boolean };
  /** Whether `random` restarts differently in each generation, so that survivors are scored again. @default false */
  readonly noisy?: boolean;
  /** Cases on which each best is reported, and which steer nothing. */
  readonly heldOut?: readonly NoInfer<Case>[];

  /** They get the state. List them after the cases and before the functions, as types are inferred in that order. */
  readonly terminals?: Readonly<Record<string, (state: State) => Value>>;
  /** They get their arguments' values, worked out left to right. */
  readonly functions?: Readonly<Record<string, WithArity<(...values: Value[]) => Value>>>;
  /** They get the state, then their arguments as functions to call as often as they like. */
  readonly lazy?: Readonly<Record<string, WithArity<(state: State, ...thunks: (() => Value)[]) => Value>>>;
  /** Draws each new random constant, which may be any JSON value. Several kinds are listed by name. */
  readonly constants?: Draw<Value> | Readonly<Record<string, Draw<Value>>>;
  /** Koza's automatically defined functions: each program evolves a body for each, and may call it. */
  readonly definedFunctions?: Readonly<Record<string, DefinedFunction>>;
  /** Gives each program several trees. Its output is then an object with each one's value. */
  readonly trees?: Readonly<Record<Tree, TreeOptions>>;
  /** The most nodes that a program may have, with a defined function's body counted again for each call. @default 10,000 */
  readonly maxExpandedSize?: number;
  /** From `typedPrimitives`, in place of everything from `terminals` on. */
  readonly primitives?: Language<State, Value, Trees>;

  /** How wrong a program's output is on one case: 0 or more. The primitives must be pure. */
  readonly error?: (
    output: [keyof Trees] extends [never] ? Value : NoInfer<Trees>,
    example: Case,
    context: CallContext,
  ) => [Case] extends [State] ? Answer<Numbers> : never;
  /**
   * In place of `error`, for primitives with side effects: makes a state, runs the program on it as often as it likes,
   * and gives the case's error or, without cases, the fitness. `random` restarts alike for every program.
   */
  readonly simulate?: (
    run: ProgramFunction<State, Value, NoInfer<Trees>>,
    example: Case,
    random: Random,
    context: CallContext,
  ) => Answer<Numbers>;
  /** In place of those, to score a program elsewhere. It gives the fitness or, with cases, an error for each. */
  readonly evaluate?: (program: Program, cases: readonly Case[], random: Random, context: CallContext) => Answer<Score>;
  /** The same for up to `batchSize` programs in one call. */
  readonly evaluateBatch?: (
    programs: Program[],
    cases: readonly Case[],
    random: Random,
    context: CallContext,
  ) => Answer<ArrayLike<Score>>;
  /** @default 32 */
  readonly batchSize?: number;
  /** The most calls that a run has under way in one process, when they give promises. @default 8 */
  readonly concurrency?: number;
  /** In milliseconds. A call that takes longer makes its program invalid, and has its signal aborted. */
  readonly timeout?: number;
  /** How often a call that throws is made again before the run fails. @default 0 */
  readonly retries?: number;
  /** The fitness, from each case's error and output. Under `simulate` the outputs are the errors. @default the errors' sum */
  readonly combine?: (errors: Float64Array, outputs: Float64Array) => Numbers;

  /** Two or more, in order: the first is the fitness. `size` and `depth` are the program's; the answers give the others. */
  readonly objectives?: Readonly<Record<string, Direction>>;
  /** The names of further numbers that the answers give, for `mapElites` to sort programs by. */
  readonly descriptors?: readonly string[];

  /** Whether higher fitness is better. @default false */
  readonly maximize?: boolean;
  /** A fitness this good or better solves the problem. @default 0 for a sum of errors with no objectives or descriptors, else none */
  readonly goal?: number;
  /** How many megabytes of subtrees' values each thread may keep under `error`. @default 64 */
  readonly cacheMegabytes?: number;
}

const MAX_CASES = 10_000_000;

/** The object itself passes, since a copy would lose the name `__proto__`. */
const byName = z
  .custom<Record<string, unknown>>((value) => Object.prototype.toString.call(value).match(/Object|Module/), {
    error: "must be an object that lists them by name",
  })
  .optional();

const flag = z.boolean({ error: "must be true or false" }).default(false);

const schema = z.strictObject({
  name: z.string({ error: "must be text" }).min(1, { error: "must have at least one character" }).default("custom"),
  cases: z.unknown().optional(),
  casesAt: callable<Callback>("(generation, random) => [generation, random.float()]").optional(),
  sample: z
    .strictObject({ share: numberBetween(0.000001, 1), informed: flag }, { error: "must be such as { share: 0.1 }" })
    .optional(),
  noisy: flag,
  heldOut: z.unknown().optional(),
  terminals: byName,
  functions: byName,
  lazy: byName,
  constants: z
    .custom<Callback | Record<string, unknown>>(
      (given) => typeof given === "function" || byName.safeParse(given).success,
      {
        error: "must be a function such as (random) => random.float(), or an object that lists such functions by name",
      },
    )
    .optional(),
  ...treeFields,
  primitives: z.instanceof(Language, { error: 'must be typedPrimitives()….returning("a type")' }).optional(),
  error: callable<Callback>("(output, { y }) => Math.abs(output - y)").optional(),
  simulate: callable<Callback>("(run) => run(new World())").optional(),
  evaluate: callable<Callback>("(program) => service.score(String(program))").optional(),
  evaluateBatch: callable<Callback>("(programs) => service.scoreAll(programs.map(String))").optional(),
  batchSize: wholeNumber(1, 1_000_000).default(32),
  concurrency: wholeNumber(1, 100_000).default(8),
  timeout: wholeNumber(1, 2 ** 31 - 1).optional(),
  retries: wholeNumber(0, 10).default(0),
  combine: callable<Callback>("(errors) => Math.max(...errors)").optional(),
  objectives: z
    .record(z.string(), oneOf(DIRECTIONS), { error: 'must be such as { error: "minimize", size: "minimize" }' })
    .optional(),
  descriptors: z
    .array(z.string({ error: "must be a name" }), {
      error: 'must list names, such as ["x", "y"]; mapElites takes their bins',
    })
    .optional(),
  maximize: flag,
  goal: z.number({ error: "must be a finite number" }).optional(),
  cacheMegabytes: wholeNumber(0, 4096).optional(),
});

export type CheckedDefinition = z.output<typeof schema>;

function refuse(complaint: string): never {
  throw new InputError(`defineProblem: ${complaint}`);
}

const SCORERS = ["error", "simulate", "evaluate", "evaluateBatch"] as const;

/** The name of the function that scores programs. */
export function scorerOf(definition: CheckedDefinition): string {
  return SCORERS.filter((name) => definition[name]).join(" and ");
}

export function hasCases({ cases, casesAt }: CheckedDefinition): boolean {
  return cases !== undefined || casesAt !== undefined;
}

export function variesOf({ cases, casesAt, sample, noisy }: CheckedDefinition): Problem["varies"] {
  if (casesAt && cases === undefined) return "target";
  return casesAt || sample || noisy ? "cases" : undefined;
}

/** The first objective is the fitness, so it says whether that is maximized. */
function withObjectives(definition: CheckedDefinition): CheckedDefinition {
  const { objectives, descriptors = [], maximize } = definition;
  const names = Object.keys(objectives ?? {});
  const [first = "fitness"] = names;
  const taken = ["fitness", "errors", "length", "then", "__proto__", ...(hasCases(definition) ? ["error"] : [])];
  for (const [field, list] of Object.entries({ objectives: names, descriptors })) {
    for (const [place, name] of list.entries()) {
      // JavaScript lists whole numbers first among an object's keys, whatever their order was.
      const isFitness = field === "objectives" && place === 0 && ["fitness", "error"].includes(name);
      if (/^\d*$/.test(name) || (taken.includes(name) && !isFitness))
        refuse(`${field} cannot have the name "${name}" there`);
      if (list.indexOf(name) < place) refuse(`${field} lists "${name}" twice`);
    }
  }
  if (!objectives) return definition;
  if (names.length < 2 || names.length > MAX_OBJECTIVES)
    refuse(`objectives must list from 2 to ${MAX_OBJECTIVES}, not ${names.length}`);
  if (isProgramNumber(first)) refuse(`objectives must begin with the fitness, not with the program's ${first}`);
  if (maximize) refuse(`maximize cannot go with objectives, which say each one's direction`);
  return { ...definition, maximize: objectives[first] === "maximize" };
}

export function checkedDefinition(given: unknown): CheckedDefinition {
  const definition = withObjectives(parseOptions("defineProblem", schema, given));
  const { cases, casesAt, sample, noisy, heldOut, error, combine, maximize } = definition;
  if (SCORERS.filter((name) => definition[name]).length !== 1) {
    refuse("give either error, to score a program's output on each case, or simulate, evaluate or evaluateBatch");
  }
  if (isAsync(combine)) refuse("combine is async, but must give the fitness at once");
  if ((given as CheckedDefinition).batchSize && !definition.evaluateBatch) refuse("batchSize needs evaluateBatch");
  if (noisy && error) refuse("noisy changes the random that simulate gets, and error gets none: use casesAt");
  if (sample && (cases === undefined || casesAt)) refuse("sample needs cases to draw from, and cannot go with casesAt");
  if (!hasCases(definition)) {
    const needy = (["error", "combine", "heldOut"] as const).find((name) => definition[name]);
    if (needy) refuse(`${needy} needs cases, and there are none`);
    return definition;
  }
  if (maximize && !combine) {
    const field = definition.objectives ? "a first objective that is maximized" : "maximize";
    refuse(`errors are to be minimized, so ${field} needs combine to make a fitness of them`);
  }
  return {
    ...definition,
    cases: cases === undefined || typeof cases === "function" ? cases : checkedCases("cases", cases),
    heldOut: heldOut === undefined ? undefined : checkedCases("heldOut", heldOut),
  };
}

/** A copy, so that a later change to the user's list cannot change a fitness. */
export function checkedCases(field: string, cases: unknown): unknown[] {
  if (!Array.isArray(cases)) refuse(`${field} must be a list, not ${described(cases)}`);
  if (cases.length > 0 && cases.length <= MAX_CASES) return [...cases];
  return refuse(`${field} must hold from 1 to ${grouped(MAX_CASES)} cases, not ${cases.length}`);
}

const UNTYPED_FIELDS = ["functions", "lazy", "terminals", "constants"] as const;
const TYPED_INSTEAD = {
  definedFunctions: "definedFunction(name, takes, returns)",
  trees: 'returning({ name: "type" })',
  maxExpandedSize: "returning(type, { maxExpandedSize })",
};

export function languageOf(definition: CheckedDefinition): Language {
  const { primitives, functions, lazy, terminals, constants } = definition;
  if (primitives) {
    if (UNTYPED_FIELDS.some((field) => definition[field]))
      refuse("primitives takes the place of functions, lazy, terminals and constants, so give one or the other");
    for (const [field, method] of Object.entries(TYPED_INSTEAD))
      if (Reflect.get(definition, field)) refuse(`${field} cannot go with primitives: use their ${method}`);
    return primitives;
  }
  const operations = [
    ...applications("function", functions),
    ...applications("lazy", lazy),
    ...entriesOf(terminals).map(([name, meaning]) => terminal(name, meaning)),
    ...(typeof constants === "function"
      ? [constant(constants)]
      : entriesOf(constants).map(([kind, draw]) => constant(draw, kind))),
  ];
  return new Language(operations, undefined, untypedBranching(definition));
}

/** In `{ __proto__: f }`, JavaScript makes `f` the prototype instead of an entry. */
function entriesOf(meanings: Record<string, unknown> = {}): [string, unknown][] {
  const prototype = Object.getPrototypeOf(meanings);
  const isMeaning = typeof prototype === "function" || Object.hasOwn(prototype ?? {}, "compute");
  return [...Object.entries(meanings), ...(isMeaning ? [["__proto__", prototype] as [string, unknown]] : [])];
}

function applications(kind: "function" | "lazy", meanings?: Record<string, unknown>): Operation[] {
  return entriesOf(meanings).map(([name, meaning]) => {
    if (typeof meaning !== "object" || meaning === null || !("compute" in meaning))
      return application(kind, name, meaning);
    return application(kind, name, meaning.compute, Reflect.get(meaning, "arity"));
  });
}
