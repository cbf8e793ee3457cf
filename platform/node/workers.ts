import { availableParallelism as cores } from "node:os";
import { parentPort, type TransferListItem, Worker } from "node:worker_threads";
import { InputError } from "../../core/input-error.ts";
import { count } from "../../core/numbers.ts";
import type { ParentPort, Thread, ThreadListener } from "../threads/thread.ts";
import { addressLimit } from "./address-limit.ts";
import { ownEntry } from "./own-package.ts";

/** The addresses that Node takes for itself, and then those of a thread with its kernel and room for its heap. */
const RESERVED = { process: 2 ** 31, thread: 384 * 2 ** 20 };
const limit = addressLimit();
const mostThreads = limit ? Math.max(1, Math.floor((limit - RESERVED.process) / RESERVED.thread)) : Infinity;
let running = 0;

export function availableParallelism(): number {
  return Math.min(cores(), mostThreads);
}

/**
 * The WebAssembly memories that one thread's forests may have, or twice that as they grow. A process has addresses for
 * some 13,000.
 */
export const FOREST_MEMORIES = limit ? 0 : Math.min(64, Math.floor(4096 / cores()));

export const startThread = (listener: ThreadListener): Thread => start("./thread.js", listener);

/**
 * A thread that runs tiles of a table for this one, and never keeps the process from ending. There is none under an
 * address limit, as `running` does not count the threads that other threads start.
 */
export const startHelper = limit
  ? undefined
  : (listener: ThreadListener): Thread => {
      const thread = start("./helper.js", listener);
      thread.keepAlive(false);
      return thread;
    };

function start(entry: string, { message, ended }: ThreadListener): Thread {
  // V8 would end the whole process.
  if (running >= mostThreads) {
    throw new InputError(`\`ulimit -v\` leaves room for ${count(mostThreads, "thread")}: ask for fewer, or raise it`);
  }
  const worker = new Worker(new URL(entry, ownEntry("skerry")), {
    // The parent's flags, such as a loader or --input-type, are not meant for this entry point.
    execArgv: [],
    resourceLimits: limit ? { codeRangeSizeMb: 32 } : {},
  });
  running++;
  worker.on("exit", () => running--);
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
