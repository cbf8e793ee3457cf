// How a definition declares several trees and defined functions, typed or not.

import { z } from "zod";
import { InputError } from "../../core/input-error.ts";
import { wholeNumber } from "../../core/parts/options.ts";
import { HARD_LIMITS } from "../../core/program/limits.ts";
import { MAX_ARITY } from "../../core/program/primitives.ts";
import type { Branch, Branching } from "../../core/program/trees/branches.ts";

export interface TreeOptions {
  /**
   * The names of the primitives, kinds of constant and defined functions that it may hold.
   * @default all that there are, but a function that takes arguments has no terminals, and calls only earlier functions
   */
  readonly uses?: readonly string[];
}

export interface DefinedFunction extends TreeOptions {
  /** Its body reads them as `arg0`, `arg1` and so on. */
  readonly arity: number;
}

/** A program as a function. If it has named trees, it gives each one's value, and its methods run one tree alone. */
export type ProgramFunction<State, Value, Trees = unknown> = [keyof Trees] extends [never]
  ? (state: State) => Value
  : ((state: State) => Trees) & { readonly [Name in keyof Trees]: (state: State) => Trees[Name] };

const name = z.string({ error: "must be a name" });
export const usesSchema = z.array(name, { error: "must be a list of names" }).optional();
export const expandedSizeSchema = wholeNumber(1, HARD_LIMITS.maxSize).optional();

/** An object that lists something by name. Such names keep the order in which they are written. */
export function inOrder<Item extends z.ZodType>(
  item: Item,
  example: string,
): z.ZodType<Record<string, z.output<Item>>> {
  const error = `must be such as ${example}`;
  return z
    .custom<object>((given) => typeof given === "object" && given !== null && !Array.isArray(given), { error })
    .refine((given) => Object.keys(given).length > 0, { error: "must name at least one" })
    .refine((given) => Object.keys(given).every((key) => !/^(\d*|__proto__)$/.test(key)), {
      error: 'must not have a name that is empty, a whole number or "__proto__"',
    })
    .pipe(z.record(z.string(), item) as z.ZodType<Record<string, z.output<Item>>, object>);
}

export const treeFields = {
  trees: inOrder(
    z.strictObject({ uses: usesSchema }, { error: "must be {} or { uses: […] }" }),
    "{ steer: {}, brake: {} }",
  ).optional(),
  definedFunctions: inOrder(
    z.strictObject({ arity: wholeNumber(0, MAX_ARITY), uses: usesSchema }, { error: "must be such as { arity: 2 }" }),
    "{ adf0: { arity: 2 } }",
  ).optional(),
  maxExpandedSize: expandedSizeSchema,
};

/**
 * Undefined where a program is one plain tree.
 * @param result The named trees, or what the only one returns.
 */
export function branchingOf(
  definitions: readonly Branch[],
  result: readonly Branch[] | string | undefined,
  maxExpandedSize?: number,
): Branching | undefined {
  const named = typeof result === "object";
  if (definitions.length === 0 && maxExpandedSize !== undefined)
    throw new InputError("maxExpandedSize limits the calls of defined functions, and there are none");
  if (definitions.length === 0 && !named) return undefined;
  const results = named ? result : [{ name: "main", field: "the main tree", returns: result }];
  return { definitions, results, named, maxExpandedSize };
}

export function untypedBranching(fields: z.output<z.ZodObject<typeof treeFields>>): Branching | undefined {
  const { trees, definedFunctions = {}, maxExpandedSize } = fields;
  const definitions = Object.entries(definedFunctions).map(([name, { arity, uses }]) => ({
    name,
    field: `defineProblem: definedFunctions.${name}`,
    takes: Array<undefined>(arity).fill(undefined),
    uses,
  }));
  const results = Object.entries(trees ?? {}).map(([name, { uses }]) => ({
    name,
    field: `defineProblem: trees.${name}`,
    uses,
  }));
  return branchingOf(definitions, trees && results, maxExpandedSize);
}
