import { z } from "zod";
import { OptionError } from "../input-error.ts";
import { grouped } from "../numbers.ts";

export function wholeNumber(min: number, max: number): z.ZodNumber {
  const error = `must be a whole number from ${grouped(min)} to ${grouped(max)}`;
  return z.int({ error }).min(min, { error }).max(max, { error });
}

export function numberBetween(min: number, max: number): z.ZodNumber {
  const error = `must be a number from ${min} to ${max}`;
  return z.number({ error }).min(min, { error }).max(max, { error });
}

export const natural = z.int().nonnegative();

export const probability: z.ZodNumber = numberBetween(0, 1);

export const folderPath = z.string({ error: "must be a folder" }).min(1, { error: "must be a folder" });

export function oneOf<const Name extends string>(names: readonly Name[]): z.ZodType<Name, Name> {
  return z.enum(names, { error: `must be one of ${names.join(", ")}` });
}

export function callable<Part>(example: string): z.ZodType<Part, Part> {
  return z
    .custom<Part>((value) => typeof value === "function", {
      error: `must be a function, such as ${example}`,
      abort: true,
    })
    .refine((value) => !Object.hasOwn(value as object, "kind"), {
      error: `must be what a factory returns, as in ${example}`,
    });
}

/** An object of the user's that has this shape. It passes through as it is, not as a copy. */
export function shaped<Part>(shape: z.ZodRawShape, expectation: string): z.ZodType<Part, Part> {
  const schema = z.object(shape);
  return z.custom<Part>((value) => schema.safeParse(value, { jitless: true }).success, {
    error: `must be ${expectation}`,
  });
}

/**
 * What a caller may give for these fields. The published types keep the comments of a plain object's fields, and drop
 * those inside a schema, so options that a user's editor should explain are written as such an object.
 */
export type OptionsFor<Fields extends z.ZodRawShape> = Readonly<z.input<z.ZodObject<Fields>>>;

const TYPES: Readonly<Record<string, string>> = {
  boolean: "true or false",
  string: "text",
  number: "a number",
  array: "a list",
};

/** For an option whose schema has no complaint of its own. */
const usualComplaint: z.core.$ZodErrorMap = (issue) =>
  issue.code === "invalid_type" && issue.expected in TYPES ? `must be ${TYPES[issue.expected]}` : undefined;

/** Checks a call's options and fills in their defaults, or throws an error that names the option. */
export function parseOptions<Schema extends z.ZodType>(call: string, schema: Schema, given: unknown): z.output<Schema> {
  // Compiling a schema takes longer than the few checks that it would speed up.
  const parsed = schema.safeParse(given, { reportInput: true, jitless: true, error: usualComplaint });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  if (issue.code === "unrecognized_keys") {
    throw new OptionError(call, [...issue.path, issue.keys[0]].join("."), "is not an option");
  }
  const complaint = issue.message.startsWith("must") ? issue.message : `is wrong (${issue.message})`;
  throw new OptionError(call, issue.path.join(".") || "its argument", complaint + quoteGiven(issue.input));
}

/** What a schema fills in for each option that is left out. */
export function defaultsOf(schema: z.ZodType): Record<string, unknown> {
  const options = schema instanceof z.ZodPipe ? schema.in : schema;
  const fields = Object.entries<z.ZodType>(options instanceof z.ZodObject ? options.shape : {});
  return Object.fromEntries(fields.map(([name, field]) => [name, field.safeParse(undefined).data]));
}

function quoteGiven(input: unknown): string {
  if (typeof input === "number") return `, not ${input}`;
  return typeof input === "string" ? `, not ${JSON.stringify(input.slice(0, 60))}` : "";
}
