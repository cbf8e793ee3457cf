import { setMaxListeners } from "node:events";
import { constants } from "node:os";

/** npm and shells may pass one key press on twice. */
const ECHO_MS = 500;

/** Aborts on Ctrl-C or SIGTERM and sets the exit code, so that the command can end in order. A second one ends it at once. */
export function interruption(): AbortController {
  const controller = new AbortController();
  // Each run of a batch listens, and Node takes more than ten listeners for a leak.
  setMaxListeners(0, controller.signal);
  let firstAt: number | undefined;
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    process.on(signal, () => {
      process.exitCode = 128 + constants.signals[signal];
      firstAt ??= performance.now();
      if (performance.now() - firstAt > ECHO_MS) process.exit();
      controller.abort();
    });
  }
  return controller;
}
