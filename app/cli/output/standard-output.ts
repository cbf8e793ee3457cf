import { WriteError } from "../../../core/input-error.ts";

/** Where results go. */
export const { stdout } = process;

/** Keeps standard output for results: what a user's code prints, here or on a thread, goes to standard error. */
export function reserveStandardOutput(): void {
  // The console looks its stream up when it is first used, and a thread's output is piped there when it starts.
  Object.defineProperty(process, "stdout", { value: process.stderr, configurable: true });
}

const reported = new Set<string>();

/** Says once what could not be written. A reader that has seen enough, such as `head`, is no failure. */
export function reportUnwritten(what: string, error: unknown): void {
  if (reported.has(what)) return;
  reported.add(what);
  if (["EPIPE", "ECONNRESET"].includes((error as NodeJS.ErrnoException).code ?? "")) return;
  console.error(`skerry: ${new WriteError(what, error).message}`);
  process.exitCode = 1;
}

export function reportUnprinted(error: unknown): void {
  reportUnwritten("the output", error);
}

/** Writes to standard output at its reader's pace. */
export async function print(pieces: Iterable<string>): Promise<void> {
  const { pipeline } = await import("node:stream/promises");
  await pipeline(pieces, stdout).catch(reportUnprinted);
}
