import { closeSync, openSync, writeFileSync } from "node:fs";
import type { Writable } from "node:stream";
import type { Run } from "../actors/run.ts";
import type { LogEvent } from "./log-event.ts";
import { Sink } from "./sink.ts";

/** A file's path, or a stream and the runs that must wait whenever the stream is full. The stream is left open. */
export type Destination = string | { readonly stream: Writable; readonly runs: readonly Pick<Run, "hold">[] };

const WRITE_EVERY_MS = 5;

/** Loses nothing: it writes each generation before the event loop next turns, and the run waits for that. */
export class TextSink extends Sink {
  private readonly destination: Destination;
  private readonly format: (event: LogEvent) => string;
  private unwritten = "";
  private flushedAt = 0;
  private laterFlush?: NodeJS.Immediate;
  private file?: number;
  private releases: (() => void)[] = [];
  private readonly failed = (error: unknown): void => this.fail(error);
  private readonly drained = (): void => {
    for (const release of this.releases.splice(0)) release();
  };

  constructor(destination: Destination, format: (event: LogEvent) => string) {
    super();
    this.destination = destination;
    this.format = format;
    if (typeof destination === "string") return;
    destination.stream.on("drain", this.drained).on("close", this.drained).on("error", this.failed);
  }

  protected write(event: LogEvent): void {
    this.unwritten += this.format(event);
    if (event.type === "deme" || event.type === "migration" || event.type === "best") return;
    // A write can take a tenth as long as a quick generation, so those that follow closely go out together.
    if (event.type !== "generation" || performance.now() - this.flushedAt > WRITE_EVERY_MS) this.flush();
    else this.laterFlush ??= setImmediate(() => this.flushOrFail());
  }

  private flushOrFail(): void {
    try {
      this.flush();
    } catch (error) {
      this.fail(error);
    }
  }

  protected async close(): Promise<void> {
    const { destination } = this;
    try {
      this.flush();
    } finally {
      this.drained();
      if (this.file !== undefined) closeSync(this.file);
    }
    if (typeof destination === "string") return;
    const { stream } = destination;
    const error = stream.writable ? await new Promise((resolve) => stream.write("", resolve)) : undefined;
    if (error) throw error;
    stream.off("drain", this.drained).off("close", this.drained).off("error", this.failed);
  }

  private flush(): void {
    const { destination, unwritten } = this;
    clearImmediate(this.laterFlush);
    this.laterFlush = undefined;
    if (unwritten === "") return;
    this.flushedAt = performance.now();
    this.unwritten = "";
    if (typeof destination === "string") {
      // Not before, so that a run which never starts leaves an older file as it was.
      this.file ??= openSync(destination, "w");
      writeFileSync(this.file, unwritten);
    } else if (!destination.stream.writable) {
      throw new Error("the stream was closed");
    } else if (!destination.stream.write(unwritten)) {
      // Afresh each time: a run that was held may have ended all the same, and another begun.
      const releases = destination.runs.map((run) => run.hold());
      this.drained();
      this.releases = releases;
    }
  }
}

/** Writes every event as a line of JSON, as `skerry run --json` does. */
export function jsonLinesSink(destination: Destination): Sink {
  return new TextSink(destination, (event) => `${JSON.stringify(event)}\n`);
}
