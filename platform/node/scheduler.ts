import { performance } from "node:perf_hooks";

/** Runs a task once the event loop has seen to its timers, signals and sockets. */
export function nextTurn(task: () => void): void {
  setImmediate(task);
}

/** The milliseconds that this thread has spent at work. */
export function busyTime(): number {
  return performance.eventLoopUtilization().active;
}
