// The entry point of a helper thread, which loads nothing but the regression kernel's runner.
import { parentPort } from "node:worker_threads";
import { type HelpRequest, help } from "../../problems/regression/threads/helper.ts";

/** It then ends, and lets go of the last table. */
const IDLE_LIFE_MS = 5000;

const idle = setTimeout(() => process.exit(), IDLE_LIFE_MS);
parentPort?.on("message", (request: HelpRequest) => {
  help(request);
  idle.refresh();
});
