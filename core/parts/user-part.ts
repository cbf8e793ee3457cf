import { z } from "zod";
import { InputError } from "../input-error.ts";
import { callable, oneOf, parseOptions } from "./options.ts";
import { definePart, type noOptions, type PartDefinition, type PartFactory, ROLES } from "./part.ts";
import { isLeaf, isPlain, mapValues } from "./plain-data.ts";

const words = z.string({ error: "must be a text" }).min(1, { error: "must not be empty" });

const definitionSchema = z.strictObject({
  role: oneOf(ROLES),
  name: words,
  shortName: words.optional(),
  description: words,
  // By shape, since the user's zod is another copy than ours.
  schema: z
    .custom((value) => typeof Object(value).safeParse === "function", { error: "must be a zod schema" })
    .optional(),
  create: callable("({ size }) => tournament({ size })"),
});

/**
 * Makes the factory of a part of your own. It checks its options, and its parts show by name in events. If the
 * experiment's module exports it, threads, workers and checkpoints can build its parts with any options.
 */
export function defineUserPart<Part extends object, Schema extends z.ZodType = typeof noOptions>(
  definition: PartDefinition<Schema, Part>,
): PartFactory<z.input<Schema>, Part> {
  parseOptions("definePart", definitionSchema, definition);
  const { name, create } = definition;
  return definePart({ ...definition, create: (options) => unshared(name, create(options)) as Part }, copied);
}

/** `create` may give a constant or another factory's part, neither of which can take a configuration. */
function unshared(name: string, part: object): object {
  if (typeof part === "function") {
    const call = (...given: unknown[]): unknown => Reflect.apply(part, undefined, given);
    return Object.assign(Object.defineProperty(call, "name", { value: name }), part);
  }
  if (isLeaf(part)) throw new InputError(`${name}: create must give the part, not ${String(part)}`);
  return isPlain(part) ? { ...part } : part;
}

/** A caller may change its options object for the next part. Parts among the options are frozen, and are kept. */
function copied(value: unknown): unknown {
  return isLeaf(value) || Object.isFrozen(value) || !isPlain(value as object)
    ? value
    : mapValues(value as object, copied);
}
