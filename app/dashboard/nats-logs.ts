import type { Msg, NatsConnection } from "@nats-io/transport-node";
import { messageOf } from "../../core/input-error.ts";
import { INBOX_PREFIX } from "../../platform/nats/connection.ts";
import { parseLogEvent } from "../../sinks/log/log-event.ts";
import { HEADERS, SUBJECTS } from "../../sinks/nats.ts";
import type { LogInput, LogMerger } from "./log-merger.ts";

const ASK_AGAIN_MS = 1000;
/** A publisher sends a pulse twice a second. */
const SILENCE_MS = 30_000;
const MOST_PUBLISHERS = 10_000;

interface Publisher {
  readonly log: LogInput;
  /** Of the last event that was shown. */
  stamp: number;
  askedAt: number;
  readonly silence: NodeJS.Timeout;
  /** It is remembered all the same, since a suspended process may go on. */
  silent?: boolean;
  complained?: boolean;
}

/**
 * Shows every log that is published on the server. At a gap, such as all that went before, it asks the publisher.
 * @param troubled Hears why nothing can be received, and is called with nothing when that is over.
 */
export async function followNats(
  connection: NatsConnection,
  merger: LogMerger,
  troubled: (trouble?: string) => void,
  silenceMs = SILENCE_MS,
): Promise<void> {
  const inbox = (await import("@nats-io/transport-node")).createInbox(INBOX_PREFIX);
  const publishers = new Map<string, Publisher>();

  function admit(id: string): Publisher | undefined {
    if (publishers.size >= MOST_PUBLISHERS) {
      const [oldest] = [...publishers].find(([, { silent }]) => silent) ?? [];
      if (oldest === undefined) return undefined;
      publishers.delete(oldest);
    }
    const silence = setTimeout(() => {
      publisher.silent = true;
      publisher.log.cutOff("nothing more was heard of the run over NATS");
    }, silenceMs).unref();
    const log = merger.addInput(`NATS ${id.slice(0, 4)}`);
    const publisher: Publisher = { log, stamp: 0, askedAt: Number.NEGATIVE_INFINITY, silence };
    publishers.set(id, publisher);
    return publisher;
  }

  function receive(prefix: string, error: Error | null, message: Msg): void {
    if (error) troubled(`The NATS server keeps the runs from this viewer: ${error.message}`);
    if (error || !message.headers?.has(HEADERS.stamp)) return;
    const [id] = message.subject.slice(prefix.length + 1).split(".");
    const [stamp, after] = [HEADERS.stamp, HEADERS.after].map((name) => Number(message.headers?.get(name)));
    const publisher = publishers.get(id) ?? admit(id);
    if (!publisher) return;
    publisher.silence.refresh();
    if (publisher.silent) publisher.log.notify("the run was silent for a while, and is heard again");
    publisher.silent = false;
    if (after > publisher.stamp) {
      if (performance.now() - publisher.askedAt < ASK_AGAIN_MS) return;
      publisher.askedAt = performance.now();
      connection.publish(`${SUBJECTS.history}.${id}`, String(publisher.stamp), { reply: `${inbox}.${id}` });
    } else if (stamp > publisher.stamp) {
      publisher.stamp = stamp;
      show(publisher, message.string());
    }
  }

  // The publisher's id follows each prefix.
  for (const prefix of [SUBJECTS.events, SUBJECTS.pulse, inbox]) {
    const subject = prefix === SUBJECTS.events ? `${prefix}.*.*` : `${prefix}.*`;
    connection.subscribe(subject, { callback: (error, message) => receive(prefix, error, message) });
  }
  void reportLosses(connection, troubled);
  await connection.flush();
}

async function reportLosses(connection: NatsConnection, troubled: (trouble?: string) => void): Promise<void> {
  for await (const { type } of connection.status()) {
    if (type === "disconnect") troubled("The NATS server is lost. Its runs will catch up when it is back.");
    if (type === "reconnect") troubled();
  }
  const error = await connection.closed();
  if (error) troubled(`The NATS server has ended the connection for good: ${error.message}`);
}

function show(publisher: Publisher, json: string): void {
  try {
    const event = parseLogEvent(json);
    if (event) publisher.log.next(event);
  } catch (error) {
    if (!publisher.complained) console.error(`ignoring a message from NATS: ${messageOf(error)}`);
    publisher.complained = true;
  }
}
