import { readFileSync } from "node:fs";
import type { Writable } from "node:stream";
import type { Run } from "../actors/run.ts";
import { targetOf } from "../platform/node/files/atomic-file.ts";
import { GrowingFile } from "../platform/node/files/growing-file.ts";
import { type OutputKind, type OutputOptions, refuseForeignFile } from "../platform/node/files/output-file.ts";
import type { LogEvent } from "./log/log-event.ts";
import { Sink } from "./sink.ts";

/** A file's path, or a stream and the runs that must wait whenever the stream is full. The stream is left open. */
export type Destination = string | { readonly stream: Writable; readonly runs: readonly Pick<Run, "hold">[] };

const WRITE_EVERY_MS = 15;

/** Loses nothing: it writes each generation before the event loop next turns, and the run waits for that. */
export class TextSink extends Sink {
  private readonly destination: Destination;
  private readonly format: (event: LogEvent) => string;
  private readonly carriesOn: () => boolean;
  private unwritten = "";
  private flushedAt = 0;
  private laterFlush?: NodeJS.Immediate;
  private file?: GrowingFile;
  private releases: (() => void)[] = [];
  private readonly failed = (error: unknown): void => this.fail(error);
  private readonly drained = (): void => {
    for (const release of this.releases.splice(0)) release();
  };

  /** @param carriesOn Whether the first text has all that the file held. */
  constructor(destination: Destination, format: (event: LogEvent) => string, carriesOn = () => false) {
    super();
    this.destination = destination;
    this.format = format;
    this.carriesOn = carriesOn;
    if (typeof destination === "string") return;
    destination.stream.on("drain", this.drained).on("close", this.drained).on("error", this.failed);
  }

  protected write(event: LogEvent): void {
    this.unwritten += this.format(event);
    if (event.type === "deme" || event.type === "migration" || event.type === "best") return;
    // A write can take a quarter as long as a quick generation, so those that follow closely go out together.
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
      await this.file?.close();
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
      if (this.file) this.file.append(unwritten);
      // Not before, so that a run which never starts leaves an older file as it was.
      else this.file = new GrowingFile(destination, unwritten, this.carriesOn());
    } else if (!destination.stream.writable) {
      throw destination.stream.errored ?? new Error("the stream was closed");
    } else if (!destination.stream.write(unwritten)) {
      // Afresh each time: a run that was held may have ended all the same, and another begun.
      const releases = destination.runs.map((run) => run.hold());
      this.drained();
      this.releases = releases;
    }
  }
}

const EVENT_LOG: OutputKind = {
  name: "a log of events that Skerry wrote",
  recognizes: (head) => /^\{"type":"(start|placement|notice|best|deme|generation|result)","run":-?\d+,/.test(head),
};

/** Writes every event as a line of JSON, as `skerry run --json` does. A resumed run adds to the log of its seed. */
export function jsonLinesSink(destination: Destination, { force = false }: OutputOptions = {}): Sink {
  let begun = false;
  return new TextSink(destination, (event) => {
    let earlier = "";
    if (!begun && typeof destination === "string") {
      if (!force) refuseForeignFile(destination, EVENT_LOG);
      if (event.type === "start" && event.resumedAt !== undefined) earlier = earlierLog(destination, event.seed);
    }
    begun = true;
    return `${earlier}${JSON.stringify(event)}\n`;
  });
}

function earlierLog(path: string, seed: number): string {
  const text = targetOf(path)?.size ? readFileSync(path, "utf8") : "";
  const isOwn = EVENT_LOG.recognizes(text) && text.split("\n", 1)[0].includes(`"seed":${seed},`);
  return isOwn ? text.slice(0, text.lastIndexOf("\n") + 1) : "";
}
