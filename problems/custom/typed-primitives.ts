import { InputError } from "../../core/input-error.ts";
import type { Random } from "../../core/random.ts";
import { application, constant, Language, type Operation, terminal } from "./language.ts";

type Name<Types> = keyof Types & string;
type Values<Types, Names extends readonly Name<Types>[]> = { [Slot in keyof Names]: Types[Names[Slot]] };
type Thunks<Types, Names extends readonly Name<Types>[]> = { [Slot in keyof Names]: () => Types[Names[Slot]] };
type NumericName<Types> = { [Key in Name<Types>]: number extends Types[Key] ? Key : never }[Name<Types>];

/** Collects strongly typed primitives. Each method adds one, and gives this same collection back. */
export class TypedPrimitives<Types, State> {
  private readonly operations: Operation[] = [];

  /** Gets the case or state. */
  terminal<Result extends Name<Types>>(name: string, returns: Result, read: (state: State) => Types[Result]): this {
    return this.add(terminal(name, read), [], returns);
  }

  /** Random constants. A set has at most one kind of them. */
  constants(returns: NumericName<Types>, draw: (random: Random) => number): this {
    return this.add(constant(draw), [], returns);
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

  /** Names the type of a whole program, and refuses primitives that cannot build one. */
  returning<Result extends Name<Types>>(type: Result): Language<State, Types[Result]> {
    return new Language(this.operations, type);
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
