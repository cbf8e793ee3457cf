import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { COMMAND } from "./command.ts";

/** Gives `work` fresh worker processes of one thread each, as cold as the threads of a new `skerry run`. */
export async function withWorkers<Outcome>(
  url: string,
  count: number,
  work: (workers: readonly ChildProcess[]) => Promise<Outcome>,
  modules: readonly string[] = [],
): Promise<Outcome> {
  const workers = Array.from({ length: count }, () =>
    spawn(process.execPath, [COMMAND, "worker", "--nats", url, "--threads", "1", ...modules], {
      stdio: ["ignore", "ignore", "pipe"],
    }),
  );
  const exits = workers.map((worker) => once(worker, "close"));
  try {
    await Promise.all(workers.map(({ stderr }) => once(stderr, "data")));
    return await work(workers);
  } finally {
    for (const worker of workers) worker.kill("SIGKILL");
    await Promise.all(exits);
  }
}
