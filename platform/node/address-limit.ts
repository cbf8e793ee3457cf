import { readFileSync } from "node:fs";
import { constants } from "node:os";

/** Without it, V8 reserves about 10 GB of addresses around each WebAssembly memory. It cannot be set after the start. */
const FLAG = "--disable-wasm-trap-handler";

/** The bytes of address space that `ulimit -v` allows this process, if it sets a limit. */
export function addressLimit(): number | undefined {
  try {
    const [, bytes] = /^Max address space +(\d+)/m.exec(readFileSync("/proc/self/limits", "latin1")) ?? [];
    return bytes ? Number(bytes) : undefined;
  } catch {
    // Only Linux has this file.
    return undefined;
  }
}

export function needsRelaunch(): boolean {
  return addressLimit() !== undefined && !process.execArgv.includes(FLAG);
}

/** Runs the same command again with the flag, and ends as that process does. */
export async function relaunch(): Promise<void> {
  const { spawn } = await import("node:child_process");
  const child = spawn(process.execPath, [FLAG, ...process.execArgv, ...process.argv.slice(1)], {
    stdio: "inherit",
    // glibc would reserve 64 MB of addresses for each thread, up to eight times a core.
    env: { MALLOC_ARENA_MAX: "8", ...process.env },
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
}
