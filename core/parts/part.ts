import { z } from "zod";
import { parseOptions } from "./options.ts";

const ROLES = [
  "problem",
  "selection",
  "crossover",
  "mutation",
  "replacement",
  "distance",
  "topology",
  "emigration",
  "immigration",
  "migration rule",
  "measure",
  "stop rule",
] as const;

/** Where in an experiment a part goes. */
export type Role = (typeof ROLES)[number];

const noOptions = z.strictObject({});

export interface PartDefinition<Schema extends z.ZodType, Part> {
  readonly role: Role;
  /** What events, errors and checkpoints call it. */
  readonly name: string;
  /** One line, for someone who is choosing among the parts of its role. */
  readonly description: string;
  /** Checks its options and fills in their defaults. @default it takes none */
  readonly schema?: Schema;
  readonly create: (options: z.output<Schema>) => Part;
}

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
  readonly role: Role;
  readonly description: string;
  readonly schema: z.ZodType;
}

// Not enumerable, so that a user's `{ ...ant(), evaluator }` is no longer taken for the built-in part.
const DESCRIPTION = Symbol.for("skerry.description");

/** Makes the factory of a part: it checks its options, and its parts can describe themselves. */
export function definePart<Part extends object, Schema extends z.ZodType = typeof noOptions>(
  definition: PartDefinition<Schema, Part>,
): PartFactory<z.input<Schema>, Part> {
  const { role, name: kind, description, schema = noOptions, create } = definition;
  const factory = (...[given]: readonly unknown[]): Part => {
    const options = parseOptions(kind, schema, given ?? {}) as z.output<Schema>;
    return Object.freeze(Object.defineProperty(create(options), DESCRIPTION, { value: { kind, options } }));
  };
  return Object.assign(factory, { kind, role, description, schema });
}

export function descriptionOf(part: object): Description | undefined {
  return Object.getOwnPropertyDescriptor(part, DESCRIPTION)?.value;
}
