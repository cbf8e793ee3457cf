import type { ParentPort, Thread, ThreadListener } from "../threads/thread.ts";

/** The build puts web-worker.ts here, bundled. As text it passes through any bundler, unlike a file of its own. */
declare const THREAD_SOURCE: string;
let threadUrl: string | undefined;

export function availableParallelism(): number {
  return navigator.hardwareConcurrency;
}

/**
 * The WebAssembly memories that one thread's forests may have, or twice that as they grow. A page and all its workers
 * have addresses for about 120.
 */
export const FOREST_MEMORIES =
  "document" in globalThis ? 16 : Math.min(16, Math.floor(24 / (globalThis.navigator?.hardwareConcurrency ?? 1)));

export function startThread({ message, ended }: ThreadListener): Thread {
  threadUrl ??= URL.createObjectURL(new Blob([THREAD_SOURCE], { type: "text/javascript" }));
  const worker = new Worker(threadUrl);
  worker.onmessage = ({ data }) => message(data);
  worker.onerror = (event) =>
    ended(event.message ? `crashed: ${event.message}` : "could not start: the page must allow `worker-src blob:`");
  return {
    post: (data, ports) => worker.postMessage(data, ports),
    keepAlive: () => {},
    terminate: () => worker.terminate(),
  };
}

/** Helpers need shared memory and a thread that may sleep, of which a page usually has neither. */
export const startHelper: typeof startThread | undefined = undefined;

export function portToParent(): ParentPort {
  // As in Node, the parent then hears of it.
  self.onunhandledrejection = ({ reason }) => reportError(reason);
  return self as unknown as ParentPort;
}
