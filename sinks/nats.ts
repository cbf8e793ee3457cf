import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { MsgHdrs, NatsConnection } from "@nats-io/transport-node";
import { type NatsOptions, openConnection } from "../platform/nats/connection.ts";
import { History } from "./log/history.ts";
import type { LogEvent } from "./log/log-event.ts";
import { Sink } from "./sink.ts";

/** Each is followed by the publisher's id, and `events` also by the event's type. */
export const SUBJECTS = { events: "skerry.events", pulse: "skerry.pulse", history: "skerry.history" } as const;
/** A message's place in its publisher's log, and that of the message before it. */
export const HEADERS = { stamp: "Skerry-Stamp", after: "Skerry-After" } as const;

const SEND_EVERY_MS = 100;
const PULSE_EVERY_MS = 500;
/** How long a viewer that has just heard of the log has to ask for its history before the publisher goes. */
const LINGER_MS = 50;
const PATIENCE_MS = 2000;
const HEADER_BYTES = 200;
const BYTES_PER_FLUSH = 1e6;
const MOST_REPLAYS = 16;

/** Publishes over core NATS, so the server stores nothing. Whoever has missed something asks the publisher for it. */
class NatsSink extends Sink {
  private readonly history = new History();
  private readonly id = randomUUID().slice(0, 13);
  private readonly connection: NatsConnection;
  private readonly createHeaders: () => MsgHdrs;
  private readonly replays = new Set<Promise<unknown>>();
  private readonly closing = new AbortController();
  private readonly publishing: Promise<void>;

  constructor(connection: NatsConnection, createHeaders: () => MsgHdrs) {
    super();
    this.connection = connection;
    this.createHeaders = createHeaders;
    connection.subscribe(`${SUBJECTS.history}.${this.id}`, {
      callback: (error, request) => {
        if (!error && request.reply) this.replay(Number(request.string()) || 0, request.reply);
      },
    });
    this.publishing = this.publish().catch((error) => this.fail(error));
  }

  protected write(event: LogEvent): void {
    this.history.add(event);
  }

  protected async close(): Promise<void> {
    this.closing.abort();
    const sent = this.publishing.then(() => sleep(LINGER_MS)).then(() => Promise.all(this.replays));
    await Promise.race([sent, sleep(PATIENCE_MS, undefined, { ref: false })]);
    await this.connection.close();
  }

  private async publish(): Promise<void> {
    const { signal } = this.closing;
    let [sent, pulsedAt] = [0, 0];
    for (let last = false; !last; await sleep(SEND_EVERY_MS, undefined, { signal }).catch(() => {})) {
      last = signal.aborted;
      sent = await this.send(sent, ({ type }) => `${SUBJECTS.events}.${this.id}.${type}`);
      if (performance.now() - pulsedAt < PULSE_EVERY_MS) continue;
      pulsedAt = performance.now();
      this.connection.publish(`${SUBJECTS.pulse}.${this.id}`, "", { headers: this.headersOf(sent, sent) });
    }
  }

  private replay(known: number, inbox: string): void {
    if (this.replays.size >= MOST_REPLAYS) return;
    const catchUp = async (): Promise<void> => {
      // The second pass covers what came out meanwhile, which the viewer could not use yet.
      await this.send(await this.send(known, () => inbox), () => inbox);
    };
    // A viewer whose replay breaks off asks again.
    const replay: Promise<unknown> = catchUp()
      .catch(() => {})
      .finally(() => this.replays.delete(replay));
    this.replays.add(replay);
  }

  /** Sends what is left of the events after a stamp, no faster than the server takes them, and gives the last stamp. */
  private async send(known: number, subjectOf: (event: LogEvent) => string): Promise<number> {
    const { connection } = this;
    // It fails when the connection is lost, which viewers notice by the gap.
    const flush = (): Promise<void> => connection.flush().catch(() => {});
    let [after, unflushed] = [known, 0];
    for (const { stamp, event } of this.history.since(known)) {
      const fitting = fitted(event, (connection.info?.max_payload ?? 2 ** 20) - HEADER_BYTES);
      connection.publish(subjectOf(fitting.event), fitting.json, { headers: this.headersOf(stamp, after) });
      after = stamp;
      unflushed += fitting.json.length;
      if (unflushed < BYTES_PER_FLUSH) continue;
      unflushed = 0;
      await flush();
    }
    if (unflushed > 0) await flush();
    return after;
  }

  private headersOf(stamp: number, after: number): MsgHdrs {
    const headers = this.createHeaders();
    headers.set(HEADERS.stamp, String(stamp));
    headers.set(HEADERS.after, String(after));
    return headers;
  }
}

function fitted(event: LogEvent, mostBytes: number): { event: LogEvent; json: Buffer } {
  const json = Buffer.from(JSON.stringify(event));
  if (json.length <= mostBytes) return { event, json };
  // Without its result, a viewer would take the run for lost.
  if (event.type === "result" && (event.archive || event.paretoFront)) {
    return fitted({ ...event, archive: undefined, paretoFront: undefined }, mostBytes);
  }
  const message = `a ${event.type} event of ${json.length} bytes is too large for this NATS server`;
  return fitted({ type: "notice", run: event.run, message }, Number.POSITIVE_INFINITY);
}

/** Publishes each event as JSON on `skerry.events.<id>.<type>`, where `skerry watch --nats` finds it. */
export async function natsSink(nats: string | NatsOptions): Promise<Sink> {
  const connection = await openConnection(nats);
  return new NatsSink(connection, (await import("@nats-io/transport-node")).headers);
}
