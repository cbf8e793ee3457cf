import type { z } from "zod";
import { parseOptions } from "./options.ts";

/** What it takes to build a part again on another thread or machine, or after a restart. */
export interface Description {
  readonly kind: string;
  readonly options: unknown;
}

/** Options may be left out when none of them is required. */
type Arguments<Options> = Record<never, never> extends Options ? [options?: Options] : [options: Options];

export interface PartFactory<Options, Part> {
  (...options: Arguments<Options>): Part;
  readonly kind: string;
}

// Not enumerable, so that a user's `{ ...ant(), evaluator }` is no longer taken for the built-in part.
const DESCRIPTION = Symbol.for("skerry.description");

/** Makes the factory of a built-in part: it checks its options, and its parts can describe themselves. */
export function definePart<Schema extends z.ZodType, Part extends object>(
  kind: string,
  schema: Schema,
  build: (options: z.output<Schema>) => Part,
): PartFactory<z.input<Schema>, Part> {
  const factory = (...[given]: readonly unknown[]): Part => {
    const options = parseOptions(kind, schema, given ?? {});
    return Object.freeze(Object.defineProperty(build(options), DESCRIPTION, { value: { kind, options } }));
  };
  return Object.assign(factory, { kind });
}

export function descriptionOf(part: object): Description | undefined {
  return Object.getOwnPropertyDescriptor(part, DESCRIPTION)?.value;
}
