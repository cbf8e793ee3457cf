// The entry point of a pooled thread in Node.
import { portToParent } from "#platform/workers";
import { catalogue } from "./catalogue.ts";
import { serveJobs } from "./platform/threads/thread-host.ts";
import { sendRecord } from "./studies/record-on-thread.ts";

serveJobs(portToParent(), catalogue, sendRecord);
