import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError, messageOf } from "../../../core/input-error.ts";
import { Draft, targetOf } from "../../../platform/node/files/atomic-file.ts";
import { type OutputKind, refuseForeignFile } from "../../../platform/node/files/output-file.ts";

export interface Output {
  readonly flag: string;
  readonly path?: string;
  readonly kind: OutputKind;
}

/**
 * Finds out before the run, and without changing them, whether the files can be written.
 * @param inputs The files that the command reads, which not even `force` replaces.
 */
export async function checkOutputs(
  outputs: readonly Output[],
  inputs: readonly (string | undefined)[],
  force = false,
): Promise<void> {
  const flags = new Map<string, string>();
  for (const { flag, path, kind } of outputs) {
    if (path === undefined) continue;
    try {
      const target = targetOf(path);
      if (!target) continue;
      const identity = identify(target.path);
      if (inputs.some((input) => input && identify(input) === identity)) throw new Error("the run reads that file");
      if (flags.has(identity)) throw new InputError(`${flags.get(identity)} and ${flag} name one file`);
      flags.set(identity, flag);
      if (!force) refuseForeignFile(path, kind);
      await (await Draft.open(path)).discard();
    } catch (cause) {
      if (cause instanceof InputError) throw cause;
      throw new InputError(`${flag} cannot write ${path}: ${messageOf(cause)}`, { cause });
    }
  }
}

/** The same for every name of a file, whether or not it exists yet. */
function identify(path: string): string {
  const found = statSync(path, { throwIfNoEntry: false, bigint: true });
  if (found) return `${found.dev} ${found.ino}`;
  return dirname(path) === path ? path : join(identify(dirname(path)), basename(path));
}
