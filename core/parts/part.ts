import { z } from "zod";
import { parseOptions } from "./options.ts";

export const ROLES = [
  "problem",
  "selection",
  "crossover",
  "mutation",
  "replacement",
  "breeder",
  "distance",
  "topology",
  "emigration",
  "immigration",
  "migration rule",
  "measure",
  "stop rule",
  "controller",
] as const;

/** Where in an experiment a part goes. */
export type Role = (typeof ROLES)[number];

export const noOptions = z.strictObject({});

export interface PartDefinition<Schema extends z.ZodType, Part> {
  readonly role: Role;
  /** What events, errors and checkpoints call it. */
  readonly name: string;
  /** What a list of choices calls it. @default its name in dashes, less its role: `size-fair` for sizeFairCrossover */
  readonly shortName?: string;
  /** One line, for someone who is choosing among the parts of its role. */
  readonly description: string;
  /** Checks its options and fills in their defaults. @default it takes none */
  readonly schema?: Schema;
  readonly create: (options: z.output<Schema>) => Part;
}

/** What a factory tells about its parts: enough for a flag, its help or a form. */
export interface AnyPartFactory {
  (options: never): unknown;
  /** The definition's name, as events and checkpoints spell it. */
  readonly kind: string;
  readonly shortName: string;
  readonly role: Role;
  readonly description: string;
  readonly schema: z.ZodType;
  /** Its options as JSON Schema. One that takes a part has that part's `role`. */
  jsonSchema(): z.core.JSONSchema.BaseSchema;
}

/** Options may be left out when none of them is required. */
type Arguments<Options> = Record<never, never> extends Options ? [options?: Options] : [options: Options];

export interface PartFactory<Options, Part> extends Pick<AnyPartFactory, keyof AnyPartFactory> {
  (...options: Arguments<Options>): Part;
}

/** What it takes to build a part again on another thread or machine, or after a restart. */
export interface Configuration {
  readonly kind: string;
  /** With the defaults filled in. */
  readonly options: unknown;
  readonly factory: AnyPartFactory;
  /** Only for a user's part: the options as they were given, since its schema may transform them. */
  readonly given?: unknown;
}

// Not enumerable, so that a user's `{ ...ant(), evaluator }` is no longer taken for the built-in part.
const CONFIGURATION = Symbol.for("skerry.configuration");

const builtIn = new Map<string, AnyPartFactory>();

/** The factories of the built-in parts that have been loaded, by kind. */
export const builtInParts: ReadonlyMap<string, AnyPartFactory> = builtIn;

/**
 * Makes the factory of a part: it checks its options, and its parts can describe themselves.
 * @param keepGiven For a part that is not in the catalogue: copies the options for its configuration.
 */
export function definePart<Part extends object, Schema extends z.ZodType = typeof noOptions>(
  definition: PartDefinition<Schema, Part>,
  keepGiven?: (given: unknown) => unknown,
): PartFactory<z.input<Schema>, Part> {
  const { role, name: kind, shortName = shortened(kind, role), description, schema = noOptions, create } = definition;
  const jsonSchema = () => z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  const factory = Object.assign(build, { kind, shortName, role, description, schema, jsonSchema });

  function build(...[given]: readonly unknown[]): Part {
    const options = parseOptions(kind, schema, given ?? {}) as z.output<Schema>;
    const part = create(options);
    // JSON has no functions, and a JSON Schema must be able to give such a part as a default.
    if (typeof part === "function") Object.defineProperty(part, "toJSON", { value: () => ({ kind, options }) });
    const value: Configuration = { kind, options, factory, given: keepGiven?.(given ?? {}) };
    return Object.freeze(Object.defineProperty(part, CONFIGURATION, { value }));
  }
  if (!keepGiven) builtIn.set(kind, factory);
  return factory;
}

function shortened(name: string, role: Role): string {
  return name
    .replace(/(?<=.)[A-Z]/g, "-$&")
    .toLowerCase()
    .replace(new RegExp(`-${role}$`), "");
}

export function configurationOf(part: object): Configuration | undefined {
  return Object.getOwnPropertyDescriptor(part, CONFIGURATION)?.value;
}
