import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { text } from "node:stream/consumers";
import { z } from "zod";
import { InputError, messageOf } from "../../core/input-error.ts";
import { writeAtomically } from "../../platform/node/files/atomic-file.ts";
import { type OutputKind, type OutputOptions, refuseForeignFile } from "../../platform/node/files/output-file.ts";
import { Formula } from "../formula.ts";
import { MAX_FORMULA_SIZE } from "../search/primitives.ts";

const FORMAT = "skerry-model";
const VERSION = 1;
const MAX_BYTES = 4_000_000;

const name = z.string().min(1);
const headerSchema = z.object({ format: z.literal(FORMAT), version: z.number() });
const contentSchema = z.object({
  target: name,
  /** For people only. */
  formula: z.string(),
  program: z.string(),
  inputs: z.array(z.object({ name, min: z.number(), max: z.number() })).max(MAX_FORMULA_SIZE),
});
const modelSchema = contentSchema.extend({ version: z.literal(VERSION), checksum: z.string() });

/** Of the values alone, so that the file may be laid out anew. */
function checksumOf(content: unknown): string {
  return createHash("sha256")
    .update(JSON.stringify(contentSchema.parse(content)))
    .digest("hex");
}

export const MODEL: OutputKind = {
  name: "a Skerry model",
  recognizes: (head) => new RegExp(`^\\s*\\{\\s*"format"\\s*:\\s*"${FORMAT}"`).test(head),
};

/** Writes the formula as JSON, in place of an earlier model. If it fails, that model stays as it was. */
export async function saveModel(path: string, formula: Formula, { force }: OutputOptions = {}): Promise<void> {
  if (!force) refuseForeignFile(path, MODEL);
  const { target, program, inputs } = formula;
  const content = { target, formula: String(formula), program: String(program), inputs };
  const model = { format: FORMAT, version: VERSION, ...content, checksum: checksumOf(content) };
  await writeAtomically(path, `${JSON.stringify(model, null, 2)}\n`);
}

/** Reads what `saveModel` wrote. It runs no code of the file's, and refuses one that was changed. */
export async function loadModel(path: string): Promise<Formula> {
  const json = await readJson(path);
  const header = headerSchema.safeParse(json).data;
  if (!header) throw new InputError(`${path} is not a Skerry model; make one with skerry fit --save`);
  if (header.version > VERSION) {
    throw new InputError(
      `${path} comes from a newer Skerry (model version ${header.version}; this one reads up to ${VERSION})`,
    );
  }
  try {
    const { data: model, error } = modelSchema.safeParse(json);
    if (!model) throw new Error(`its "${error.issues[0].path.join(".")}" is missing or wrong`);
    if (checksumOf(model) !== model.checksum) throw new Error("it has changed since it was saved");
    const formula = new Formula(model.target, model.inputs, model.program);
    if (formula.size > MAX_FORMULA_SIZE) throw new Error(`its formula is past the limit of ${MAX_FORMULA_SIZE} nodes`);
    return formula;
  } catch (cause) {
    throw new InputError(`the model ${path} is damaged: ${messageOf(cause)}`, { cause });
  }
}

async function readJson(path: string): Promise<unknown> {
  const source = createReadStream(path, { end: MAX_BYTES });
  const content = await text(source).catch((cause) => {
    throw new InputError(`cannot read the model ${path}: ${messageOf(cause)}`, { cause });
  });
  if (source.bytesRead > MAX_BYTES) throw new InputError(`${path} is not a Skerry model: it is past the limit of 4 MB`);
  try {
    return JSON.parse(content);
  } catch (cause) {
    throw new InputError(`${path} is damaged, or is not a Skerry model: it is not valid JSON`, { cause });
  }
}
