import type { Msg, NatsConnection } from "@nats-io/transport-node";
import { messageOf } from "../../core/input-error.ts";
import { parseLogEvent } from "../../sinks/log/log-event.ts";
import { HEADERS, SUBJECTS } from "../../sinks/nats.ts";
import type { LogInput, LogMerger } from "./log-merger.ts";

const ASK_AGAIN_MS = 1000;
/** A publisher sends a pulse twice a second. */
const SILENCE_MS = 30_000;
const MOST_PUBLISHERS = 1000;

interface Publisher {
  readonly log: LogInput;
  /** Of the last event that was shown. */
  stamp: number;
  askedAt: number;
  readonly silence: NodeJS.Timeout;
  complained?: boolean;
}

/** Shows every log that is published on the server. At a gap, such as all that went before, it asks the publisher. */
export async function followNats(connection: NatsConnection, merger: LogMerger): Promise<void> {
  const inbox = (await import("@nats-io/transport-node")).createInbox();
  const publishers = new Map<string, Publisher>();

  function admit(id: string): Publisher | undefined {
    if (publishers.size >= MOST_PUBLISHERS) return undefined;
    const log = merger.addInput();
    const silence = setTimeout(() => {
      log.cutOff("nothing more was heard of the run over NATS");
      publishers.delete(id);
    }, SILENCE_MS).unref();
    publishers.set(id, { log, stamp: 0, askedAt: Number.NEGATIVE_INFINITY, silence });
    return publishers.get(id);
  }

  function receive(error: Error | null, message: Msg): void {
    if (error || !message.headers?.has(HEADERS.stamp)) return;
    const id = message.subject.split(".")[2];
    const [stamp, after] = [HEADERS.stamp, HEADERS.after].map((name) => Number(message.headers?.get(name)));
    const publisher = publishers.get(id) ?? admit(id);
    if (!publisher) return;
    publisher.silence.refresh();
    if (after > publisher.stamp) {
      if (performance.now() - publisher.askedAt < ASK_AGAIN_MS) return;
      publisher.askedAt = performance.now();
      connection.publish(`${SUBJECTS.history}.${id}`, String(publisher.stamp), { reply: `${inbox}.${id}` });
    } else if (stamp > publisher.stamp) {
      publisher.stamp = stamp;
      show(publisher, message.string());
    }
  }

  for (const subject of [`${SUBJECTS.events}.*.*`, `${SUBJECTS.pulse}.*`, `${inbox}.*`]) {
    connection.subscribe(subject, { callback: receive });
  }
  await connection.flush();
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
