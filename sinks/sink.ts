import type { Observer } from "rxjs";
import type { RunEvent } from "../actors/events.ts";
import { InputError, messageOf } from "../core/input-error.ts";
import type { LogEvent } from "./log/log-event.ts";

export function numbered({ type, ...fields }: RunEvent, run: number): LogEvent {
  // Whoever keeps a result must not keep its whole population alive.
  if ("population" in fields) Reflect.deleteProperty(fields, "population");
  return { type, run, ...fields } as LogEvent;
}

export class MixedRunsError extends InputError {
  constructor() {
    super(
      "the events of two runs cannot be told apart: merge each one's `logOf(run, { number })`, with its own number",
    );
  }
}

/**
 * Takes a run's `events$`, or the `logOf` several runs merged into one stream, and closes when that ends.
 * A sink that fails stops writing and leaves the run alone.
 */
export abstract class Sink implements Observer<RunEvent | LogEvent> {
  private readonly ended: Promise<void>;
  private end: (closing: Promise<void>) => void = () => {};
  private open = true;
  private awaited = false;
  private starts = 0;
  private running = false;

  constructor() {
    this.ended = new Promise((resolve) => {
      this.end = resolve;
    });
    this.ended.catch((error) => this.awaited || process.emitWarning(`a sink failed: ${messageOf(error)}`));
  }

  /** Resolves once all is written, and rejects as soon as the sink fails. */
  get done(): Promise<void> {
    this.awaited = true;
    return this.ended;
  }

  next(event: RunEvent | LogEvent): void {
    if (!this.open) return;
    if (event.type === "start") this.starts++;
    try {
      if (!("run" in event)) {
        if (event.type === "start" && this.running) throw new MixedRunsError();
        this.running = event.type !== "result";
      }
      this.write("run" in event ? event : numbered(event, this.starts - 1));
    } catch (error) {
      this.fail(error);
    }
  }

  error(error: unknown): void {
    if (this.starts > 0) this.next({ type: "failure", run: this.starts - 1, message: messageOf(error) });
    this.complete();
  }

  complete(): void {
    if (this.open) this.end(this.close());
    this.open = false;
  }

  protected fail(error: unknown): void {
    if (this.open) this.end(this.close().finally(() => Promise.reject(error)));
    this.open = false;
  }

  protected abstract write(event: LogEvent): void;

  protected abstract close(): Promise<void>;
}
