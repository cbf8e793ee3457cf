import { z } from "zod";
import { InputError } from "../../../core/input-error.ts";
import { parseOptions, wholeNumber } from "../../../core/parts/options.ts";
import { startWorker } from "../../../platform/nats/worker/worker.ts";
import { MAX_THREADS } from "../../../platform/threads/threads.ts";
import { natsFrom, type PlacementFlags } from "../flags/placement.ts";
import { interruption } from "../interrupt.ts";

export async function workerCommand(modules: readonly string[], flags: PlacementFlags): Promise<void> {
  // A worker has nowhere else to work, so NATS_URL is enough.
  const nats = natsFrom({ nats: true, ...flags });
  if (!nats) throw new InputError("a worker needs --nats");
  const { threads } = parseOptions("run", z.object({ threads: wholeNumber(1, MAX_THREADS).optional() }), flags);
  const worker = await startWorker({ nats, threads, modules, notify: console.error });
  interruption().signal.addEventListener("abort", () => worker.stop().then(() => process.exit()));
  console.error(`worker ${worker.name} is ready for runs on ${worker.server}`);
  await worker.stopped;
}
