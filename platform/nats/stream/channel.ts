import type { Msg } from "@nats-io/transport-node";
import { filter, type Observable, ReplaySubject, Subject, Subscription } from "rxjs";
import { InputError, messageOf } from "../../../core/input-error.ts";
import { decode, encode } from "../../cbor.ts";
import { hostToken, type StreamMessage, streamMessageSchema, subjects } from "../protocol.ts";
import type { Server } from "../server.ts";
import { jetStreamError, TransientError } from "../transient-error.ts";
import { streamOf } from "./deployment-stream.ts";
import { framesOf, MAX_MESSAGE_BYTES, Reassembly } from "./frames.ts";

// Small frames and windows, so that heartbeats never queue for long behind a table on the same connection.
const FRAME_BYTES = 64 * 1024;
const MAX_UNCONFIRMED_BYTES = 1024 * 1024;
const MAX_UNACKNOWLEDGED_FRAMES = 256;
/** Each write to the socket is dear, so acknowledgements go with the next message, or else in batches. */
const ACKNOWLEDGE = { frames: 32, afterMs: 100 };
/** The client's own headers count toward the server's limit. */
const HEADROOM_BYTES = 64;
/** Heartbeats find the dead much sooner. This one is long because a stall of this process runs it out too. */
const CONFIRM_TIMEOUT_MS = 60_000;

/** One host's end of its deployment's stream. A message arrives at least once, or else some host's channel is `broken`. */
export class Channel {
  readonly broken = new ReplaySubject<Error>(1);
  private readonly server: Server;
  private readonly deployment: string;
  private readonly here: number;
  private readonly frameBytes: number;
  private readonly incoming = new Subject<StreamMessage>();
  private readonly reassembly = new Reassembly();
  private readonly running = new Subscription();
  private readonly unsent: { readonly subject: string; readonly frames: Iterator<Uint8Array> }[] = [];
  private readonly unacknowledged: Msg[] = [];
  private acknowledging?: NodeJS.Timeout;
  private unconfirmedBytes = 0;
  private serial = 0;
  private lastConfirmed = 0;

  constructor(server: Server, deployment: string, here: number) {
    this.server = server;
    this.deployment = deployment;
    this.here = here;
    this.frameBytes = Math.min(FRAME_BYTES, (server.connection.info?.max_payload ?? FRAME_BYTES) - HEADROOM_BYTES);
    const next = (online: boolean): void => {
      if (!online) this.fail(new TransientError(`the connection to the NATS server at ${server.name} broke`));
    };
    this.running.add(server.online.subscribe({ next, error: (error) => this.fail(error) }));
  }

  /** The server keeps this host's messages until now, so subscribe to `received` first. */
  async open(): Promise<void> {
    const { server, deployment, here } = this;
    if (this.running.closed) return;
    const delivery = subjects.delivery(deployment, here);
    this.running.add(server.messages(delivery).subscribe((message) => this.take(message)));
    try {
      await server.manager.consumers.add(streamOf(deployment), {
        durable_name: hostToken(here),
        filter_subject: subjects.stream(deployment, hostToken(here)),
        deliver_subject: delivery,
        ack_policy: "explicit",
        max_ack_pending: MAX_UNACKNOWLEDGED_FRAMES,
      });
    } catch (error) {
      this.fail(jetStreamError(error));
    }
  }

  received<Type extends StreamMessage["type"]>(type: Type): Observable<Extract<StreamMessage, { type: Type }>> {
    return this.incoming.pipe(
      filter((message): message is Extract<StreamMessage, { type: Type }> => message.type === type),
    );
  }

  send(hosts: readonly number[], message: StreamMessage): void {
    if (this.running.closed) return;
    let bytes: Uint8Array;
    try {
      bytes = encode(message);
      if (bytes.length > MAX_MESSAGE_BYTES) throw new Error(`it is over ${MAX_MESSAGE_BYTES / 2 ** 30} GiB`);
    } catch (error) {
      this.fail(new InputError(`a message of this run cannot travel over NATS: ${messageOf(error)}`));
      return;
    }
    this.serial = (this.serial + 1) % 2 ** 31;
    for (const host of hosts) {
      const frames = framesOf(bytes, this.here, this.serial, this.frameBytes);
      this.unsent.push({ subject: subjects.stream(this.deployment, hostToken(host)), frames });
    }
    this.acknowledge();
    this.pump();
  }

  close(): void {
    clearTimeout(this.acknowledging);
    this.running.unsubscribe();
  }

  private fail(error: Error): void {
    if (this.running.closed) return;
    this.close();
    this.broken.next(error);
  }

  private take(message: Msg): void {
    if (this.unacknowledged.push(message) >= ACKNOWLEDGE.frames) this.acknowledge();
    else this.acknowledging ??= setTimeout(() => this.acknowledge(), ACKNOWLEDGE.afterMs);
    try {
      const bytes = this.reassembly.add(message.data);
      const decoded = bytes && decode(streamMessageSchema, bytes);
      if (decoded) this.incoming.next(decoded);
    } catch (error) {
      this.fail(new TransientError(messageOf(error)));
    }
  }

  /** To JetStream, an empty reply is an acknowledgement. */
  private acknowledge(): void {
    clearTimeout(this.acknowledging);
    this.acknowledging = undefined;
    for (const message of this.unacknowledged.splice(0)) this.server.confirm(message);
  }

  private pump(): void {
    while (!this.running.closed && this.unsent.length > 0 && this.unconfirmedBytes < MAX_UNCONFIRMED_BYTES) {
      const [{ subject, frames }] = this.unsent;
      const frame = frames.next();
      if (frame.done) this.unsent.shift();
      else this.publish(subject, frame.value).catch((error) => this.fail(jetStreamError(error)));
    }
  }

  private async publish(subject: string, frame: Uint8Array): Promise<void> {
    const before = this.lastConfirmed;
    this.unconfirmedBytes += frame.length;
    const { seq } = await this.server.jetStream.publish(subject, frame, { timeout: CONFIRM_TIMEOUT_MS });
    // In a cluster of servers, the one with the stream can restart while every connection holds.
    if (seq <= before) throw new Error("its stream has begun again");
    this.lastConfirmed = seq;
    this.unconfirmedBytes -= frame.length;
    this.pump();
  }
}
