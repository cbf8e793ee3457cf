import { createHash } from "node:crypto";
import { z } from "zod";
import { InputError, messageOf, OptionError } from "../../core/input-error.ts";
import type { OptionsFor } from "../../core/parts/options.ts";
import { parseOptions, shaped, wholeNumber } from "../../core/parts/options.ts";
import { fingerprintOf } from "../../problems/regression/functions/own.ts";
import type { RegressionFunction } from "../../problems/regression/regression-function.ts";
import { sourceSchema } from "../../problems/table/source.ts";
import { tableLimits } from "../../problems/table/table.ts";
import type { Fit } from "../fit.ts";
import { Formula } from "../formula.ts";
import { MAX_FORMULA_SIZE } from "../search/primitives.ts";

export const FORMAT = "skerry-model";
const VERSION = 2;

export type Saved = Formula | Pick<Fit, "formula" | "front">;

const optionFields = {
  /** Takes the largest formula of the front that has at most this many nodes. @default the one that was chosen */
  size: wholeNumber(1, MAX_FORMULA_SIZE).optional(),
  /** Those of your own that the formula calls, since a model holds no code. */
  functions: z
    .array(shaped<RegressionFunction>({ kernel: z.number() }, "made by defineRegressionFunction"))
    .readonly()
    .default([]),
};

export type ModelOptions = OptionsFor<typeof optionFields>;

const name = z.string().min(1);
const headerSchema = z.object({ format: z.literal(FORMAT), version: z.number() });
/** What is added in version 2 is optional, so the checksums of version 1 still hold. */
const formulaSchema = z.object({
  /** For people only. */
  formula: z.string(),
  program: z.string(),
  functions: z.array(z.object({ name, values: z.array(z.string()) })).optional(),
});
const contentSchema = z.object({
  target: name,
  ...formulaSchema.shape,
  inputs: z
    .array(z.object({ name, min: z.number(), max: z.number(), source: sourceSchema.optional() }))
    .max(10 * tableLimits.columns),
  /** By ascending size. The scores are for people only, and are not checked. */
  front: z.array(formulaSchema.extend({ size: z.int() })).optional(),
});
const modelSchema = contentSchema.extend({ version: z.literal([1, VERSION]), checksum: z.string() });
type Model = z.output<typeof modelSchema>;

/** Of the values alone, so that the file may be laid out anew. */
function checksumOf(content: unknown): string {
  return createHash("sha256")
    .update(JSON.stringify(contentSchema.parse(content)))
    .digest("hex");
}

export function serializeModel(saved: Saved): string {
  const { formula, front } = "front" in saved ? saved : { formula: saved, front: undefined };
  const inputs = [formula, ...(front?.map((candidate) => candidate.formula) ?? [])].flatMap((each) => each.inputs);
  const content = {
    target: formula.target,
    ...described(formula),
    inputs: [...new Map(inputs.map((input) => [input.name, input])).values()],
    front: front?.map(({ size, training, validation, test, constants, formula }) => ({
      size,
      ...described(formula),
      training,
      validation,
      test,
      constants,
    })),
  };
  return `${JSON.stringify({ format: FORMAT, version: VERSION, ...content, checksum: checksumOf(content) }, null, 2)}\n`;
}

function described(formula: Formula): z.output<typeof formulaSchema> {
  const functions = formula.functions.map((own) => ({ name: own.name, values: fingerprintOf(own) }));
  return { formula: String(formula), program: String(formula.program), ...(functions.length > 0 && { functions }) };
}

export function parseModel(json: unknown, path: string, options: ModelOptions): Formula {
  const { size, functions } = parseOptions("loadModel", z.strictObject(optionFields), options);
  const header = headerSchema.safeParse(json).data;
  if (!header) throw new InputError(`${path} is not a Skerry model; make one with skerry fit --save`);
  if (header.version > VERSION) {
    throw new InputError(
      `${path} comes from a newer Skerry (model version ${header.version}; this one reads up to ${VERSION})`,
    );
  }
  const model = unlessDamaged(path, () => {
    const { data, error } = modelSchema.safeParse(json);
    if (!data) throw new Error(`its "${error.issues[0].path.join(".")}" is missing or wrong`);
    if (checksumOf(data) !== data.checksum) throw new Error("it has changed since it was saved");
    return data.version === 1 ? fromVersion1(data) : data;
  });
  const chosen = (size === undefined ? undefined : model.front?.findLast((entry) => entry.size <= size)) ?? model;
  const own = (chosen.functions ?? []).map((saved) => matching(saved, functions, path));
  const formula = unlessDamaged(path, () => {
    const parsed = new Formula(model.target, model.inputs, chosen.program, own);
    if (parsed.size > MAX_FORMULA_SIZE) throw new Error(`its formula is past the limit of ${MAX_FORMULA_SIZE} nodes`);
    return parsed;
  });
  if (size === undefined || formula.size <= size) return formula;
  const sizes = (model.front ?? [formula]).map((entry) => entry.size).join(", ");
  throw new OptionError("loadModel", "size", `is less than that of any formula in ${path}, whose sizes are ${sizes}`);
}

function fromVersion1(model: Model): Model {
  return {
    ...model,
    inputs: model.inputs.map((input) => ({ ...input, source: { column: input.name, dropsPercent: true } })),
  };
}

function matching(
  saved: { name: string; values: string[] },
  given: readonly RegressionFunction[],
  path: string,
): RegressionFunction {
  const own = given.find((other) => other.name === saved.name);
  if (own && String(fingerprintOf(own)) === String(saved.values)) return own;
  const complaint = own
    ? "but the one that was given has other values than it had"
    : `and a model holds no code: open it in a program, with loadModel(path, { functions: [${saved.name}] })`;
  throw new InputError(`${path} calls your own function ${JSON.stringify(saved.name)}, ${complaint}`);
}

function unlessDamaged<Value>(path: string, read: () => Value): Value {
  try {
    return read();
  } catch (cause) {
    throw new InputError(`the model ${path} is damaged: ${messageOf(cause)}`, { cause });
  }
}
