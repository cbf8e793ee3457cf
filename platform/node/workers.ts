import { parentPort, type TransferListItem, Worker } from "node:worker_threads";
import type { ParentPort, Thread, ThreadListener } from "../threads/thread.ts";
import { ownEntry } from "./own-package.ts";

export { availableParallelism } from "node:os";

export function startThread({ message, ended }: ThreadListener): Thread {
  // The parent's flags, such as a loader or --input-type, are not meant for this entry point.
  const worker = new Worker(new URL("./thread.js", ownEntry("skerry")), { execArgv: [] });
  worker.on("message", message);
  worker.on("error", (cause) => ended(`crashed: ${cause.message}`, cause));
  worker.on("exit", (code) => ended(`exited with code ${code}`));
  return {
    post: (data, ports) => worker.postMessage(data, ports as unknown as TransferListItem[]),
    keepAlive: (keep) => (keep ? worker.ref() : worker.unref()),
    terminate: () => void worker.terminate(),
  };
}

export function portToParent(): ParentPort {
  return parentPort as unknown as ParentPort;
}
