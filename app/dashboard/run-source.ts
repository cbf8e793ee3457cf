import type { Observable } from "rxjs";
import type { Run } from "../../actors/run.ts";
import { History } from "../../sinks/log/history.ts";
import type { LogEvent } from "../../sinks/log/log-event.ts";
import { type Control, Controls } from "./controls.ts";
import type { Source, Update } from "./source.ts";

const SEND_EVERY_MS = 100;

/** Shows and controls runs of its own thread, with no server. It works in a page and in a Web Worker. */
export class RunSource implements Source {
  private readonly history = new History();
  private readonly controls: Controls;
  /** Each listener, and the stamp of the last event that it was sent. */
  private readonly listeners = new Map<(update: Update) => void, number>();
  private timer?: ReturnType<typeof setTimeout>;

  constructor({ paused = false, pace }: { paused?: boolean; pace?: number } = {}) {
    this.controls = new Controls({ paused, pace }, () => this.sendSoon());
  }

  /** Shows a run that has just been started, and lets the page control it. Gives its log, with details. */
  watch(run: Run, number?: number): Observable<LogEvent> {
    return this.controls.watch(run, (event) => this.next(event), number);
  }

  /** Shows one more event. */
  next(event: LogEvent): void {
    this.history.add(event);
    this.sendSoon();
  }

  listen(receive: (update: Update) => void): () => void {
    this.listeners.set(receive, 0);
    this.sendSoon();
    return () => this.listeners.delete(receive);
  }

  async send(control: Control): Promise<void> {
    this.controls.apply(control);
  }

  private sendSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      for (const [receive, sent] of this.listeners) {
        const events = this.history.since(sent).map(({ event }) => event);
        this.listeners.set(receive, this.history.stamp);
        receive({ type: "events", events: JSON.parse(JSON.stringify(events)) });
        receive({ type: "status", status: this.controls.state });
      }
    }, SEND_EVERY_MS);
  }
}
