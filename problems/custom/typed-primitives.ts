import { z } from "zod";
import { InputError } from "../../core/input-error.ts";
import { parseOptions } from "../../core/parts/options.ts";
import type { Constant } from "../../core/program/constants.ts";
import { MAX_ARITY } from "../../core/program/primitives.ts";
import type { Branch } from "../../core/program/trees/branches.ts";
import type { Random } from "../../core/random.ts";
import { application, constant, Language, type Operation, terminal } from "./language.ts";
import { branchingOf, expandedSizeSchema, inOrder, type TreeOptions, usesSchema } from "./trees.ts";

type Name<Types> = keyof Types & string;
type Values<Types, Names extends readonly Name<Types>[]> = { [Slot in keyof Names]: Types[Names[Slot]] };
type Thunks<Types, Names extends readonly Name<Types>[]> = { [Slot in keyof Names]: () => Types[Names[Slot]] };

/** A tree's type, alone or with what it may hold. */
type TypedTree<Types> = Name<Types> | (TreeOptions & { readonly returns: Name<Types> });
type TreeValues<Types, Trees extends Readonly<Record<string, TypedTree<Types>>>> = {
  -readonly [Tree in keyof Trees]: Types[(Trees[Tree] extends { returns: infer Type } ? Type : Trees[Tree]) &
    keyof Types];
};

/** What JSON keeps of a type. Unlike `Constant`, it takes an interface. */
type AsJson<Value> = Value extends Constant
  ? Value
  : Value extends (...values: never[]) => unknown
    ? never
    : Value extends object
      ? { [Key in keyof Value]: AsJson<Value[Key]> }
      : unknown extends Value
        ? Constant
        : never;

interface ProgramOptions {
  /** The most nodes that a program may have, with a defined function's body counted again for each call. @default 10,000 */
  readonly maxExpandedSize?: number;
}

const typeName = z.string({ error: "must be the name of a type" });
const definitionSchema = z.strictObject({
  name: z.string({ error: "must be text" }).min(1, { error: "must have at least one character" }),
  takes: z
    .array(typeName, { error: "must be a list of types" })
    .max(MAX_ARITY, { error: `must list at most ${MAX_ARITY} types` }),
  returns: typeName,
  uses: usesSchema,
});
const treesSchema = inOrder(
  z.preprocess(
    (tree) => (typeof tree === "string" ? { returns: tree } : tree),
    z.strictObject({ returns: typeName, uses: usesSchema }, { error: "must be a type, or { returns, uses }" }),
  ),
  '"number", or { steer: "number", fire: "boolean" }',
);
const programSchema = z.strictObject({ maxExpandedSize: expandedSizeSchema });

/** Collects strongly typed primitives. Each method adds one, and gives this same collection back. */
export class TypedPrimitives<Types, State> {
  private readonly operations: Operation[] = [];
  /** Places among the operations. */
  private readonly unnamedKinds = new Set<number>();
  private readonly definitions: Branch[] = [];

  /** Gets the case or state. */
  terminal<Result extends Name<Types>>(name: string, returns: Result, read: (state: State) => Types[Result]): this {
    return this.add(terminal(name, read), [], returns);
  }

  /**
   * A kind of random constant, whose values may be any JSON value.
   * @param kind Its name in a program's text. @default its type's, numbered if that is taken
   */
  constants<Result extends Name<Types>>(
    returns: Result,
    draw: (random: Random) => AsJson<Types[Result]>,
    kind?: string,
  ): this {
    this.add(constant(draw, kind), [], returns);
    if (kind === undefined) this.unnamedKinds.add(this.operations.length - 1);
    return this;
  }

  function<const Takes extends readonly Name<Types>[], Result extends Name<Types>>(
    name: string,
    takes: Takes,
    returns: Result,
    apply: (...values: Values<Types, Takes>) => Types[Result],
  ): this {
    return this.add(application("function", name, apply, takes?.length), takes, returns);
  }

  /** Gets the case or state, then its arguments as functions to call as often as it likes. */
  lazy<const Takes extends readonly Name<Types>[], Result extends Name<Types>>(
    name: string,
    takes: Takes,
    returns: Result,
    apply: (state: State, ...thunks: Thunks<Types, Takes>) => Types[Result],
  ): this {
    return this.add(application("lazy", name, apply, takes?.length), takes, returns);
  }

  /** Koza's automatically defined function: each program evolves a body for it, which reads `arg0`, `arg1` and so on. */
  definedFunction(name: string, takes: readonly Name<Types>[], returns: Name<Types>, options: TreeOptions = {}): this {
    const field = `the defined function "${name}"`;
    this.definitions.push({ ...parseOptions(field, definitionSchema, { ...options, name, takes, returns }), field });
    return this;
  }

  /** Names the type of a whole program, or of each of its trees, and refuses primitives that cannot build one. */
  returning<Result extends Name<Types>>(type: Result, options?: ProgramOptions): Language<State, Types[Result]>;
  returning<const Trees extends Readonly<Record<string, TypedTree<Types>>>>(
    trees: Trees,
    options?: ProgramOptions,
  ): Language<State, unknown, TreeValues<Types, Trees>>;
  returning(result: unknown, options: ProgramOptions = {}): Language<State> {
    const { maxExpandedSize } = parseOptions("returning", programSchema, options);
    const type = typeof result === "string" ? result : undefined;
    const trees =
      type ??
      Object.entries(parseOptions("returning", treesSchema, result)).map(([name, tree]) => ({
        ...tree,
        name,
        field: `the tree "${name}"`,
      }));
    return new Language(this.withKindsNamed(), type, branchingOf(this.definitions, trees, maxExpandedSize));
  }

  /** A set's only kind stays "constant". */
  private withKindsNamed(): Operation[] {
    const { operations, unnamedKinds } = this;
    if (operations.filter(({ draw }) => draw).length === 1) return operations;
    const taken = new Set(
      operations.flatMap(({ name, draw }, place) => (draw && !unnamedKinds.has(place) ? name : [])),
    );
    return operations.map((operation, place) => {
      if (!unnamedKinds.has(place)) return operation;
      let name = `${operation.returns}`;
      for (let number = 2; taken.has(name); number++) name = `${operation.returns}${number}`;
      taken.add(name);
      return { ...operation, name };
    });
  }

  private add(operation: Operation, takes: readonly string[], returns: string): this {
    if (!Array.isArray(takes) || [operation.name, ...takes, returns].some((name) => typeof name !== "string")) {
      throw new InputError(`the primitive "${operation.name}" must give its name and its types' names as text`);
    }
    this.operations.push({ ...operation, takes, returns });
    return this;
  }
}

/**
 * Starts a strongly typed set for `defineProblem`. `Types` maps each type's name to its values, and `State` is a case,
 * or what `simulate` gives to `run`.
 */
export function typedPrimitives<Types, State>(): TypedPrimitives<Types, State> {
  return new TypedPrimitives();
}
