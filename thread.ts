// The entry point of a pooled worker thread.
import { parentPort } from "node:worker_threads";
import { serveJobs } from "./actors/placement/thread-host.ts";
import { catalogue } from "./catalogue.ts";

if (parentPort) serveJobs(parentPort, catalogue);
