import { createWriteStream, statSync } from "node:fs";
import { appendFile, realpath, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import type { Result } from "../../../actors/events.ts";
import { InputError, messageOf } from "../../../core/input-error.ts";

/** Finds out before the run, and without changing it, whether a file can be written. It must not be one of the inputs. */
export async function checkOutputFile(
  flag: string,
  path: string,
  inputs: readonly (string | undefined)[],
): Promise<void> {
  try {
    const identify = (file: string): string | undefined => {
      const found = statSync(file, { throwIfNoEntry: false });
      return found && `${found.dev} ${found.ino}`;
    };
    const existing = identify(path);
    if (existing && inputs.some((input) => input && identify(input) === existing))
      throw new Error("the run reads that file");
    // Opening and closing a named pipe would send its reader away.
    if (existing && statSync(path).isFIFO()) return;
    await appendFile(path, "");
    if (!existing) await rm(await realpath(path));
  } catch (cause) {
    throw new InputError(`${flag} cannot write ${path}: ${messageOf(cause)}`, { cause });
  }
}

/** A line for each individual. With several runs, `run` says whose, and later ones are appended. */
export async function writeDump(path: string, result: Result, run?: number): Promise<void> {
  function* lines(): Generator<string> {
    for (const individual of result.population()) yield `${JSON.stringify({ run, ...individual })}\n`;
  }
  await pipeline(lines, createWriteStream(path, { flags: run ? "a" : "w" }));
}
