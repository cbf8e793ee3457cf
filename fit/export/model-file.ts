import { createReadStream } from "node:fs";
import { text } from "node:stream/consumers";
import { InputError, messageOf } from "../../core/input-error.ts";
import { writeAtomically } from "../../platform/node/files/atomic-file.ts";
import { type OutputKind, type OutputOptions, refuseForeignFile } from "../../platform/node/files/output-file.ts";
import type { Formula } from "../formula.ts";
import { FORMAT, type ModelOptions, parseModel, type Saved, serializeModel } from "./model.ts";

const MAX_BYTES = 4_000_000;

export const MODEL: OutputKind = {
  name: "a Skerry model",
  recognizes: (head) => new RegExp(`^\\s*\\{\\s*"format"\\s*:\\s*"${FORMAT}"`).test(head),
};

/** Writes a formula, or a fit with its whole front, in place of an earlier model. If it fails, that model stays. */
export async function saveModel(path: string, saved: Saved, { force }: OutputOptions = {}): Promise<void> {
  if (!force) refuseForeignFile(path, MODEL);
  const json = serializeModel(saved);
  if (Buffer.byteLength(json) > MAX_BYTES) throw new InputError("the model is past the limit of 4 MB");
  await writeAtomically(path, json);
}

/** Reads what `saveModel` wrote. It runs no code of the file's, and refuses one that was changed. */
export async function loadModel(path: string, options: ModelOptions = {}): Promise<Formula> {
  return parseModel(await readJson(path), path, options);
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
