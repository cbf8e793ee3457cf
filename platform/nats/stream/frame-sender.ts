import { interval, Subscription } from "rxjs";
import { HEARTBEAT_MS } from "../heartbeat.ts";
import type { Server } from "../server.ts";
import { answerIn, CODES, jetStreamError, TransientError } from "../transient-error.ts";

/** Few enough that heartbeats never queue for long behind a table. */
const MAX_UNCONFIRMED = { frames: 128, bytes: 2 ** 21 };
/** Heartbeats without a word from the stream's server. Unlike a time, their count survives a stall of this process. */
const MAX_SILENT_HEARTBEATS = 10;
/** The count of heartbeats gives up first, unless this process stalls. */
const CONFIRM_TIMEOUT_MS = 600_000;
const PAUSE_MS = { least: 2, most: 250 };
/** For a server or an account that others have filled: about ten seconds. */
const MAX_PAUSES = 48;

/** Puts frames into a stream, as fast as it takes them. While it is full they wait, so a message may be larger than it. */
export class FrameSender {
  readonly running = new Subscription();
  private readonly server: Server;
  private readonly fail: (error: Error) => void;
  private readonly unsent: { readonly subject: string; readonly frames: Iterator<Uint8Array> }[] = [];
  private unconfirmed = 0;
  private unconfirmedBytes = 0;
  /** It starts again from one frame after a refusal. */
  private window = MAX_UNCONFIRMED.frames;
  private pauses = 0;
  private pause?: NodeJS.Timeout;
  private silentHeartbeats = 0;
  private lastConfirmed = 0;

  constructor(server: Server, fail: (error: Error) => void) {
    this.server = server;
    this.fail = fail;
    this.running.add(() => clearTimeout(this.pause));
    this.running.add(
      interval(HEARTBEAT_MS).subscribe(() => {
        if (this.unconfirmed > 0 && ++this.silentHeartbeats > MAX_SILENT_HEARTBEATS)
          fail(new TransientError("the NATS server that holds the run's messages has stopped answering"));
      }),
    );
  }

  send(subject: string, frames: Iterator<Uint8Array>): void {
    this.unsent.push({ subject, frames });
    this.pump();
  }

  private get hasRoom(): boolean {
    return this.unconfirmed < this.window && this.unconfirmedBytes < MAX_UNCONFIRMED.bytes;
  }

  private pump(): void {
    while (!this.running.closed && !this.pause && this.unsent.length > 0 && this.hasRoom) {
      const [{ subject, frames }] = this.unsent;
      const frame = frames.next();
      if (frame.done) this.unsent.shift();
      else void this.publish(subject, frame.value);
    }
  }

  private async publish(subject: string, frame: Uint8Array): Promise<void> {
    const before = this.lastConfirmed;
    this.unconfirmed++;
    this.unconfirmedBytes += frame.length;
    try {
      const { seq } = await this.server.jetStream.publish(subject, frame, { timeout: CONFIRM_TIMEOUT_MS });
      // In a cluster of servers, the one with the stream can restart while every connection holds.
      if (seq <= before) this.fail(new TransientError("the NATS server that holds the run's messages has restarted"));
      this.lastConfirmed = seq;
      this.window = Math.min(this.window + 1, MAX_UNCONFIRMED.frames);
      this.pauses = 0;
    } catch (error) {
      if (this.isWorthWaiting(error)) this.sendLater(subject, frame);
      else this.fail(jetStreamError(error));
    }
    this.unconfirmed--;
    this.unconfirmedBytes -= frame.length;
    this.silentHeartbeats = 0;
    this.pump();
  }

  /** A full stream is emptied by its readers, and heartbeats tell if one of them is gone. */
  private isWorthWaiting(error: unknown): boolean {
    const { code = 0, message = "" } = answerIn(error);
    if (code === CODES.storeFailed) return /maximum (messages|bytes)/.test(message);
    return CODES.noSpace.includes(code) && this.pauses < MAX_PAUSES;
  }

  private sendLater(subject: string, frame: Uint8Array): void {
    if (this.running.closed) return;
    this.unsent.unshift({ subject, frames: [frame].values() });
    this.window = 1;
    this.pause ??= setTimeout(
      () => {
        this.pause = undefined;
        this.pump();
      },
      Math.min(PAUSE_MS.least * 2 ** this.pauses++, PAUSE_MS.most),
    );
  }
}
