// The entry point of a pooled worker thread.
import { parentPort } from "node:worker_threads";
import { catalogue } from "./catalogue.ts";
import { serveJobs } from "./platform/threads/thread-host.ts";

if (parentPort) serveJobs(parentPort, catalogue);
