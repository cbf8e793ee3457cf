import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { History } from "./log/history.ts";
import type { LogEvent } from "./log/log-event.ts";
import { Sink } from "./sink.ts";

const SEND_EVERY_MS = 100;

/** Serves a log as server-sent events. A viewer is only a place in the history, so a slow one costs nothing. */
export class SseSink extends Sink {
  private readonly history = new History();
  /** Makes the ids of an earlier process on the same port mean nothing here. */
  private readonly session = randomUUID().slice(0, 8);
  private status = "";
  private closed = false;

  /** Answers a request with the history, or what is missing after its Last-Event-ID, and then with each new event. */
  serve(request: IncomingMessage, response: ServerResponse): void {
    const [session, stamp] = String(request.headers["last-event-id"]).split("-");
    const known = (session === this.session && Number(stamp)) || 0;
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
    this.status = `event: status\ndata: ${JSON.stringify(status)}\n\n`;
  }

  protected write(event: LogEvent): void {
    this.history.add(event);
  }

  protected async close(): Promise<void> {
    this.closed = true;
  }

  private async feed(response: ServerResponse, known: number): Promise<void> {
    const left = new AbortController();
    const { signal } = left;
    response.on("close", () => left.abort());
    let [sent, told] = [known, ""];
    for (let last = false; !last; await sleep(SEND_EVERY_MS, undefined, { signal })) {
      last = this.closed;
      if (told !== this.status) response.write(this.status);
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
