export type { NatsOptions } from "./connection.ts";
export { startWorker, type Worker, type WorkerOptions } from "./worker/worker.ts";
