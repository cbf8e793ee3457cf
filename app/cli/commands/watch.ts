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
  const names = logs.map((path) => (path === "-" ? "standard input" : labelOf(path, logs)));
  for (const [index, path] of logs.entries()) {
    if (path !== "-") await readLog(path, merger.addInput(names[index]), console.error);
  }
  let trouble: string | undefined;
  const troubled = (news?: string): void => {
    if (news !== trouble) console.error(news ?? "The NATS server is back.");
    trouble = news;
    dashboard?.warn(trouble);
  };
  const connection = nats && (await openConnection(nats));
  if (connection) await followNats(connection, merger, troubled);

  const source = [...names, ...(nats ? ["NATS"] : [])].join(", ");
  dashboard = await serveDashboard(flags, { port: flags.port, source }).catch(async (error) => {
    await connection?.close();
    throw error;
  });
  dashboard.warn(trouble);
  for (const { event } of read.since(0)) dashboard.next(event);
  read.runs.clear();

  const interrupted = once(interruption().signal, "abort");
  if (logs.includes("-"))
    await Promise.race([readLog("-", merger.addInput("standard input"), console.error), interrupted]);
  await interrupted;
  if (logs.includes("-")) process.stdin.destroy();
  await Promise.all([dashboard.close(), connection?.close()]);
}

/** A file's name, or its path if another has the same name. */
function labelOf(path: string, all: readonly string[]): string {
  return all.some((other) => other !== path && basename(other) === basename(path)) ? path : basename(path);
}
