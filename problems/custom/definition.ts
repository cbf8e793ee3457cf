import { z } from "zod";
import { InputError } from "../../core/input-error.ts";
import { callable, parseOptions, wholeNumber } from "../../core/parts/options.ts";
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

/** A function, or where its parameters do not show its arity, both. */
type WithArity<Apply> = Apply | { readonly arity: number; readonly compute: Apply };

/**
 * A program reads a `State` and gives a `Value`. Under `error` the state is a case; under `simulate` it is whatever
 * that gives to `run`.
 */
export interface ProblemDefinition<Case = undefined, State = Case, Value = number> {
  /** @default "custom" */
  readonly name?: string;
  /** A list, or a function that draws one from the run's seed. */
  readonly cases?: readonly Case[] | ((random: Random) => readonly Case[]);

  /** They get the state. List them after the cases and before the functions, as types are inferred in that order. */
  readonly terminals?: Readonly<Record<string, (state: State) => Value>>;
  /** They get their arguments' values, worked out left to right. */
  readonly functions?: Readonly<Record<string, WithArity<(...values: Value[]) => Value>>>;
  /** They get the state, then their arguments as functions to call as often as they like. */
  readonly lazy?: Readonly<Record<string, WithArity<(state: State, ...thunks: (() => Value)[]) => Value>>>;
  /** Draws the value of each new random constant. */
  readonly constants?: (random: Random) => number & NoInfer<Value>;
  /** From `typedPrimitives`, in place of the four above. */
  readonly primitives?: Language<State, Value>;

  /** How wrong a program's output is on one case: 0 or more. The primitives must be pure. */
  readonly error?: (output: Value, example: Case) => [Case] extends [State] ? number : never;
  /**
   * In place of `error`, for primitives with side effects: makes a state, runs the program on it as often as it likes,
   * and gives the case's error or, without cases, the fitness. `random` restarts alike for every program.
   */
  readonly simulate?: (run: (state: State) => Value, example: Case, random: Random) => number;
  /** The fitness, from each case's error and output. Under `simulate` the outputs are the errors. @default the errors' sum */
  readonly combine?: (errors: Float64Array, outputs: Float64Array) => number;

  /** Whether higher fitness is better. @default false */
  readonly maximize?: boolean;
  /** A fitness this good or better solves the problem. @default 0 for a sum of errors, and otherwise none */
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

const schema = z.strictObject({
  name: z.string({ error: "must be text" }).min(1, { error: "must have at least one character" }).default("custom"),
  cases: z.unknown().optional(),
  terminals: byName,
  functions: byName,
  lazy: byName,
  constants: callable<(random: Random) => number>("(random) => random.float()").optional(),
  primitives: z.instanceof(Language, { error: 'must be typedPrimitives()….returning("a type")' }).optional(),
  error: callable<Callback>("(output, { y }) => Math.abs(output - y)").optional(),
  simulate: callable<Callback>("(run) => run(new World())").optional(),
  combine: callable<Callback>("(errors) => Math.max(...errors)").optional(),
  maximize: z.boolean({ error: "must be true or false" }).default(false),
  goal: z.number({ error: "must be a finite number" }).optional(),
  cacheMegabytes: wholeNumber(0, 4096).optional(),
});

export type CheckedDefinition = z.output<typeof schema>;

function refuse(complaint: string): never {
  throw new InputError(`defineProblem: ${complaint}`);
}

export function checkedDefinition(given: unknown): CheckedDefinition {
  const definition = parseOptions("defineProblem", schema, given);
  const { cases, error, simulate, combine, maximize } = definition;
  if (!error === !simulate) refuse("give either error, to score a program's output on each case, or simulate");
  if (isAsync(combine)) refuse("combine is async, but must give the fitness at once");
  if (cases === undefined) {
    if (error || combine) refuse(`${error ? "error" : "combine"} needs cases, and there are none`);
    return definition;
  }
  if (maximize && !combine) refuse("errors are to be minimized, so maximize needs combine to make a fitness of them");
  return typeof cases === "function" ? definition : { ...definition, cases: checkedCases(cases) };
}

/** A copy, so that a later change to the user's list cannot change a fitness. */
export function checkedCases(cases: unknown): unknown[] {
  if (!Array.isArray(cases)) refuse(`cases must be a list, not ${described(cases)}`);
  if (cases.length > 0 && cases.length <= MAX_CASES) return [...cases];
  return refuse(`cases must hold from 1 to ${MAX_CASES.toLocaleString("en")} cases, not ${cases.length}`);
}

export function languageOf({ primitives, functions, lazy, terminals, constants }: CheckedDefinition): Language {
  if (primitives && (functions || lazy || terminals || constants)) {
    refuse("primitives takes the place of functions, lazy, terminals and constants, so give one or the other");
  }
  return (
    primitives ??
    new Language([
      ...applications("function", functions),
      ...applications("lazy", lazy),
      ...entriesOf(terminals).map(([name, meaning]) => terminal(name, meaning)),
      ...(constants ? [constant(constants)] : []),
    ])
  );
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
