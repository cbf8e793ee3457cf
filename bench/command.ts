import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const COMMAND = fileURLToPath(new URL("../dist/skerry.js", import.meta.url));

export interface ResultLine {
  readonly individuals: number;
  readonly nodes: number;
  readonly evaluations: number;
  readonly seconds: number;
}

/** The arguments, with the folino preset unless they name another. */
export function withPreset(args: string): string[] {
  return [...(args.includes("--preset") ? [] : ["--preset=folino"]), ...args.split(" ")];
}

/** The `result` lines of `skerry run … --json`. */
export async function runResults(args: string): Promise<ResultLine[]> {
  const child = spawn(process.execPath, [COMMAND, "run", ...withPreset(args), "--json"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exit = once(child, "close");
  const results: ResultLine[] = [];
  for await (const line of createInterface(child.stdout))
    if (line.startsWith('{"type":"result"')) results.push(JSON.parse(line));
  const [code] = await exit;
  if (code !== 0) throw new Error(`skerry run ${args} exited with ${code}`);
  return results;
}

export function total(results: readonly ResultLine[], field: keyof ResultLine): number {
  return results.reduce((sum, result) => sum + result[field], 0);
}

/** A folder that is removed when the benchmark ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "skerry-bench-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
