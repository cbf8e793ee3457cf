// The entry point of a pooled thread in a browser, which runs no studies.
import { portToParent } from "#platform/workers";
import { catalogue } from "./catalogue.ts";
import { serveJobs } from "./platform/threads/thread-host.ts";

serveJobs(portToParent(), catalogue);
