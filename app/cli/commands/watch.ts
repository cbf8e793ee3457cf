import { once } from "node:events";
import { basename } from "node:path";
import { InputError } from "../../../core/input-error.ts";
import { openConnection } from "../../../platform/nats/connection.ts";
import { History } from "../../../sinks/log/history.ts";
import type { Dashboard } from "../../dashboard/dashboard.ts";
import { LogMerger } from "../../dashboard/log-merger.ts";
import { followNats } from "../../dashboard/nats-logs.ts";
import { readLog } from "../../dashboard/saved-log.ts";
import type { AddressFlags } from "../flags/output.ts";
import { type NatsFlags, natsFrom } from "../flags/placement.ts";
import { interruption } from "../interrupt.ts";
import { serveDashboard } from "./watchers.ts";

export async function watchCommand(
  logs: readonly string[],
  flags: AddressFlags & NatsFlags & { port?: number },
): Promise<void> {
  const nats = natsFrom(flags);
  if (!nats && logs.length === 0) throw new InputError("name a file that --json wrote, or a server with --nats");

  // Files are read first, so that a wrong one is refused before there is a page.
  const read = new History();
  let dashboard: Dashboard | undefined;
  const merger = new LogMerger((event) => (dashboard ? dashboard.next(event) : read.add(event)));
  const files = logs.filter((path) => path !== "-");
  for (const path of files) await readLog(path, merger.addInput(), console.error);
  const connection = nats && (await openConnection(nats));
  if (connection) await followNats(connection, merger);

  const names = logs.map((path) => (path === "-" ? "standard input" : basename(path)));
  const source = [...names, ...(nats ? ["NATS"] : [])].join(", ");
  dashboard = await serveDashboard(flags, "--port", { port: flags.port, source });
  for (const { event } of read.since(0)) dashboard.next(event);

  const interrupted = once(interruption().signal, "abort");
  if (logs.includes("-")) await Promise.race([readLog("-", merger.addInput(), console.error), interrupted]);
  await interrupted;
  if (logs.includes("-")) process.stdin.destroy();
  await Promise.all([dashboard.close(), connection?.close()]);
}
