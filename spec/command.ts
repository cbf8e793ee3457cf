import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished, vi } from "vitest";

const COMMAND = fileURLToPath(new URL("../dist/skerry.js", import.meta.url));

/** Starts the built command. Arguments are a list, or one string to split at spaces. It is killed with the test. */
export function startSkerry(args, options = {}) {
  const child = spawn(process.execPath, [COMMAND, ...(Array.isArray(args) ? args : args.split(" "))], options);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name]?.setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  onTestFinished(() => child.kill("SIGKILL"));
  return {
    child,
    output,
    done: once(child, "close").then(([code]) => ({ code, ...output })),
    /** Resolves with the match once either stream has printed it. */
    printed: (pattern) =>
      vi.waitUntil(() => output.stdout.match(pattern) ?? output.stderr.match(pattern), {
        timeout: 90_000,
        interval: 10,
      }),
  };
}

export const skerry = (args, options) => startSkerry(args, options).done;

/** The whole lines of --json output that have this type, as text. */
export const linesOf = (stdout, type) =>
  stdout
    .split("\n")
    .slice(0, -1)
    .filter((line) => line.startsWith(`{"type":"${type}"`));

export const eventsOf = (stdout, type) => linesOf(stdout, type).map((line) => JSON.parse(line));

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "skerry-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Saves a module's text in a scratch folder, and gives its path. */
export function scratchModule(text, folder = scratchFolder()) {
  const path = join(folder, "experiment.ts");
  writeFileSync(path, text);
  return path;
}
