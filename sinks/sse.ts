import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { History } from "./log/history.ts";
import type { LogEvent } from "./log/log-event.ts";
import { Sink } from "./sink.ts";

const SEND_EVERY_MS = 100;
const BATCH_LENGTH = 2e6;

/** The news for a viewer that asks instead of holding a stream open. */
export interface Batch {
  /** What to ask with next time. */
  readonly id: string;
  /** Whether the history starts from its beginning. */
  readonly reset: boolean;
  /** Whether further events are waiting. */
  readonly more: boolean;
  readonly status?: object;
  readonly events: readonly LogEvent[];
}

/** Serves a log as server-sent events. A viewer is only a place in the history, so a slow one costs nothing. */
export class SseSink extends Sink {
  private readonly history = new History();
  /** Makes the ids of an earlier process on the same port mean nothing here. */
  private readonly session = randomUUID().slice(0, 8);
  private status?: object;
  private closed = false;

  /** Answers a request with the history, or what is missing after its Last-Event-ID, and then with each new event. */
  serve(request: IncomingMessage, response: ServerResponse): void {
    const known = this.stampOf(String(request.headers["last-event-id"])) ?? 0;
    response.writeHead(200, { "Content-Type": "text/event-stream; charset=utf-8", "Cache-Control": "no-store" });
    if (request.method === "HEAD") {
      response.end();
      return;
    }
    response.write(`retry: 1000\n\n${known ? "" : "event: reset\ndata: {}\n\n"}`);
    this.feed(response, known).catch(() => response.destroy());
  }

  /** Sends every viewer, now or when it comes, an event named `status` in place of the one before. */
  announce(status: object): void {
    this.status = status;
  }

  /** The JSON of the `Batch` that follows an id. */
  batchAfter(id: string): string {
    const known = this.stampOf(id);
    const events: string[] = [];
    let [sent, length] = [known ?? 0, 0];
    for (const { stamp, event } of this.history.since(sent)) {
      if (length > BATCH_LENGTH) break;
      const json = JSON.stringify(event);
      events.push(json);
      length += json.length;
      sent = stamp;
    }
    const { session, status } = this;
    const rest = { id: `${session}-${sent}`, reset: known === undefined, more: length > BATCH_LENGTH, status };
    return `{"events":[${events}],${JSON.stringify(rest satisfies Omit<Batch, "events">).slice(1)}`;
  }

  protected write(event: LogEvent): void {
    this.history.add(event);
  }

  protected async close(): Promise<void> {
    this.closed = true;
  }

  private stampOf(id: string): number | undefined {
    const [session, stamp] = id.split("-");
    return session === this.session ? Number(stamp) || 0 : undefined;
  }

  private async feed(response: ServerResponse, known: number): Promise<void> {
    const left = new AbortController();
    const { signal } = left;
    response.on("close", () => left.abort());
    let sent = known;
    let told: object | undefined;
    for (let last = false; !last; await sleep(SEND_EVERY_MS, undefined, { signal })) {
      last = this.closed;
      if (told !== this.status) response.write(`event: status\ndata: ${JSON.stringify(this.status)}\n\n`);
      told = this.status;
      for (const { stamp, event } of this.history.since(sent)) {
        sent = stamp;
        const hasRoom = response.write(`id: ${this.session}-${stamp}\ndata: ${JSON.stringify(event)}\n\n`);
        if (!hasRoom) await once(response, "drain", { signal });
      }
    }
    response.end();
  }
}

export function sseSink(): SseSink {
  return new SseSink();
}
