import { pipeline } from "node:stream/promises";
import { messageOf } from "../../../core/input-error.ts";

/** Writes to standard output at its reader's pace. A reader that has seen enough, such as `head`, is no failure. */
export async function print(pieces: Iterable<string>): Promise<void> {
  try {
    await pipeline(pieces, process.stdout);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EPIPE") return;
    console.error(`skerry: cannot write the output: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}
