import { InputError } from "../../core/input-error.ts";
import { type Constant, constantFault } from "../../core/program/constants.ts";
import { type Layout, type Primitive, PrimitiveSet } from "../../core/program/primitives.ts";
import { type Branching, branchedSet } from "../../core/program/trees/branches.ts";
import type { Random } from "../../core/random.ts";

/** One of the user's functions. Their definition has the types; from here on values are opaque. */
export type Callback = (...values: unknown[]) => unknown;

/** A primitive, and what it does. */
export interface Operation extends Primitive {
  /**
   * A `"function"` gets its arguments' values; a `"lazy"` one the state, then a thunk for each; a `"terminal"` the state.
   * The `"structure"` is the root of several trees, and defined functions' calls and arguments.
   */
  readonly kind: "function" | "lazy" | "terminal" | "constant" | "structure";
  readonly apply?: Callback;
}

const languages = new WeakMap<PrimitiveSet, Language>();

/** Primitives with their meaning: what a program does with a `State` to give a `Value`, or its named `Trees`' values. */
export class Language<State = never, Value = unknown, Trees = unknown> {
  /** Only carries the types. */
  declare readonly signature?: (state: State) => [Value, Trees];
  /** By symbol. */
  readonly operations: readonly Operation[];
  readonly primitives: PrimitiveSet;

  constructor(operations: readonly Operation[], returns?: string, branching?: Branching) {
    this.primitives = branching ? branchedSet(operations, branching) : new PrimitiveSet(operations, returns);
    this.operations = this.primitives.all.map((primitive) => ({ kind: "structure", ...primitive }));
    languages.set(this.primitives, this);
  }

  /** The one that made this set, if any did. */
  static of(primitives: PrimitiveSet): Language | undefined {
    return languages.get(primitives);
  }
}

/** The output of a program of named trees, which are worked out in order. */
export function resultOf({ branches, definitions }: Layout, valueOfTree: (tree: number) => unknown): object {
  const result: Record<string, unknown> = {};
  for (let branch = definitions; branch < branches.length; branch++)
    result[branches[branch]] = valueOfTree(branch - definitions);
  return result;
}

export function terminal(name: string, meaning: unknown): Operation {
  return { kind: "terminal", name, arity: 0, apply: callback(titleOf({ kind: "terminal", name }), meaning) };
}

/** @param kind Its name, if it has one. */
export function constant(draw: unknown, kind?: string): Operation {
  const field = kind === undefined ? "constants" : `constants.${kind}`;
  if (kind === "") throw new InputError("constants: the name of a kind must have at least one character");
  return {
    kind: "constant",
    name: kind ?? "constant",
    arity: 0,
    json: true,
    draw: checkedDraw(field, callback(field, draw)),
  };
}

/** @param arity By default, as many as `meaning` has parameters for. */
export function application(kind: "function" | "lazy", name: string, meaning: unknown, arity?: number): Operation {
  const apply = callback(titleOf({ kind, name }), meaning);
  if (arity === undefined && hidesArity(apply)) {
    throw new InputError(
      `the primitive "${name}" has a default or rest parameter, which hides its arity: write { arity: 2, compute: … }`,
    );
  }
  const parameters = apply.length - (kind === "lazy" ? 1 : 0);
  if ((arity ?? parameters) < 1) {
    const after = kind === "lazy" ? " after the state" : "";
    throw new InputError(`the primitive "${name}" takes no arguments${after}, so it belongs among the terminals`);
  }
  if (arity !== undefined && parameters > arity) {
    throw new InputError(`the primitive "${name}" has parameters for ${parameters} arguments, but is given ${arity}`);
  }
  return { kind, name, arity: arity ?? parameters, apply };
}

function callback(what: string, given: unknown): Callback {
  if (typeof given !== "function") throw new InputError(`${what} must be a function, not ${described(given)}`);
  if (isAsync(given)) throw new InputError(`${what} is async, but must give its value at once`);
  return given as Callback;
}

export function isAsync(given: unknown): boolean {
  return Object.prototype.toString.call(given) === "[object AsyncFunction]";
}

export function refusePromise(title: string, promise: Promise<unknown>): never {
  const remedy = title === "error" ? "; declare it async if only some of its calls are awaited" : "";
  throw new InputError(`${title} must give its value at once, not ${described(promise)}${remedy}`);
}

/** An operation, as an error message names it. */
export function titleOf({ kind, name }: Pick<Operation, "kind" | "name">): string {
  return `the ${kind === "terminal" ? "terminal" : "primitive"} "${name}"`;
}

function checkedDraw(field: string, draw: Callback): (random: Random) => Constant {
  return (random) => {
    const value = draw(random);
    const fault = value instanceof Promise ? described(value) : constantFault(value);
    if (!fault) return value as Constant;
    throw new InputError(
      `${field} must draw ${typeof value === "number" ? "finite numbers" : "JSON values"}, not ${fault}`,
    );
  };
}

/** `length` stops counting at the first default or rest parameter, and only the function's text shows that there is one. */
function hidesArity(apply: Callback): boolean {
  let nesting = 0;
  for (const [token] of String(apply).matchAll(/\/\*.*?\*\/|\/\/[^\n]*|=>|\.\.\.|[=()[\]{}]/gs)) {
    if (token === "=>" || (token === ")" && nesting === 1)) return false;
    if ((token === "=" || token === "...") && nesting === 1) return true;
    if ("([{".includes(token)) nesting++;
    if (")]}".includes(token)) nesting--;
  }
  return false;
}

/** A wrong value, as an error message names it. */
export function described(value: unknown): string {
  if (value instanceof Promise) {
    // Nobody will await it, and its rejection must not end the process in place of the message.
    value.catch(() => {});
    return "a promise";
  }
  if (typeof value === "string") return `the text ${JSON.stringify(value.slice(0, 40))}`;
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "a list" : "an object";
  return typeof value === "function" || typeof value === "bigint" ? `a ${typeof value}` : String(value);
}
