import { InputError } from "../../../core/input-error.ts";
import { startWorker } from "../../../platform/nats/worker/worker.ts";
import { natsFrom, type PlacementFlags } from "../flags/placement.ts";
import { interruption } from "../interrupt.ts";

export async function workerCommand(modules: readonly string[], flags: PlacementFlags): Promise<void> {
  // A worker has nowhere else to work, so NATS_URL is enough.
  const nats = natsFrom({ nats: true, ...flags });
  if (!nats) throw new InputError("a worker needs --nats");
  const worker = await startWorker({ nats, threads: flags.threads, modules, notify: console.error });
  interruption().signal.addEventListener("abort", () => worker.stop().then(() => process.exit()));
  console.error(`worker ${worker.name} is ready for runs on ${worker.server}`);
  await worker.stopped;
}
