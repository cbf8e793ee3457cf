import { randomUUID } from "node:crypto";
import { readFile, realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { type Experiment, experimentSchema } from "../../actors/experiment/experiment.ts";
import { type UserModule, withModule } from "../../actors/experiment/user-module.ts";
import { InputError, messageOf } from "../../core/input-error.ts";
import { parseOptions } from "../../core/parts/options.ts";
import { digestOf, isVersion1, version1DigestOf } from "./modules/digest.ts";
import { importAfresh, prepareToImport } from "./modules/import-afresh.ts";
import { findLocalFiles, type LocalFiles } from "./modules/local-files.ts";

/** By the path of each module, as it was last loaded. */
const latestFiles = new Map<string, LocalFiles>();

/** What spares another thread of this process the search for a module's files, and their compilation. */
export function filesOfModule(path: string): unknown {
  return latestFiles.get(path);
}

async function areUnchanged(files: LocalFiles): Promise<boolean> {
  const same = [...files].map(async ([path, { text }]) => text === (await readFile(path, "utf8").catch(() => {})));
  return (await Promise.all(same)).every(Boolean);
}

/** Loads an experiment from a JavaScript or TypeScript module, so that its own parts can run on threads and workers. */
export async function loadExperiment(path: string | URL): Promise<Experiment> {
  const module = await loadModule(path);
  const { exported } = module;
  if (typeof exported !== "object" || exported === null || !("problem" in exported)) {
    throw new InputError(`${path} must say \`export default defineExperiment({ problem, … })\``);
  }
  parseOptions(module.path, experimentSchema, exported);
  return withModule(exported as Experiment, module);
}

/**
 * Runs a module anew, so that it sees its files, and those that it reads, as they are now.
 * @param expectedDigest If given, a module with other text is refused before any of it runs.
 * @param known From `filesOfModule`.
 */
export async function loadModule(given: string | URL, expectedDigest?: string, known?: unknown): Promise<UserModule> {
  const path = resolve(given instanceof URL ? fileURLToPath(given) : given);
  const entry = await realpath(path).catch((cause) => {
    throw new InputError(`cannot read ${path}: ${cause.code === "ENOENT" ? "no such file" : messageOf(cause)}`, {
      cause,
    });
  });
  const reusable = known instanceof Map && known.has(entry) && (await areUnchanged(known));
  const [files] = await Promise.all([reusable ? known : findLocalFiles(entry), prepareToImport()]);
  latestFiles.set(path, files);
  const digest = digestOf(entry, files);
  if (expectedDigest && expectedDigest !== (isVersion1(expectedDigest) ? await version1DigestOf(entry) : digest)) {
    throw new InputError(`${path}, or a file that it imports, has changed since the run began`);
  }
  try {
    const { default: exported, ...namedExports } = await importAfresh(entry, files);
    return { path, digest, loadId: randomUUID(), exported, namedExports };
  } catch (cause) {
    throw new InputError(`${path} failed to load: ${messageOf(cause)}`, { cause });
  }
}
