import type { Msg } from "@nats-io/transport-node";
import { filter, type Observable, ReplaySubject, Subject, Subscription } from "rxjs";
import { InputError, messageOf } from "../../../core/input-error.ts";
import { decode, encode } from "../../cbor.ts";
import { hostToken, type StreamMessage, streamMessageSchema, subjects, type Window } from "../protocol.ts";
import type { Server } from "../server.ts";
import { jetStreamError, TransientError } from "../transient-error.ts";
import { orNoLimit, streamOf } from "./deployment-stream.ts";
import { FrameSender } from "./frame-sender.ts";
import { FRAME_BYTES, framesOf, MAX_MESSAGE_BYTES, Reassembly } from "./frames.ts";

/** Each write to the socket is dear, so acknowledgements go with the next message, or else in batches. */
const ACKNOWLEDGE = { shareOfWindow: 1 / 4, afterMs: 250 };
/** The client's own headers count toward the server's limit. */
const HEADROOM_BYTES = 64;

/** An experiment's bytes for as long as they are being sent, so that many workers cost one copy of a table. */
const beingSent = new WeakMap<object, WeakRef<Uint8Array>>();

function bytesOf(message: StreamMessage): Uint8Array {
  if (message.type !== "serialized") return encode(message);
  const bytes = beingSent.get(message.serialized)?.deref() ?? encode(message);
  beingSent.set(message.serialized, new WeakRef(bytes));
  return bytes;
}

/** One host's end of its deployment's stream. A message arrives at least once, or else some host's channel is `broken`. */
export class Channel {
  readonly broken = new ReplaySubject<Error>(1);
  private readonly server: Server;
  private readonly deployment: string;
  private readonly here: number;
  private readonly incoming = new Subject<StreamMessage>();
  private readonly reassembly = new Reassembly();
  private readonly running = new Subscription();
  private readonly unacknowledged: Msg[] = [];
  private readonly sender: FrameSender;
  private acknowledging?: NodeJS.Timeout;
  private mostUnacknowledged = 1;
  private frameBytes: number;
  private serial = 0;
  private probed = 0;

  constructor(server: Server, deployment: string, here: number) {
    this.server = server;
    this.deployment = deployment;
    this.here = here;
    this.sender = new FrameSender(server, (error) => this.fail(error));
    this.running.add(this.sender.running);
    this.frameBytes = this.withinPayload(FRAME_BYTES.least);
    const next = (online: boolean): void => {
      if (!online) this.fail(new TransientError(`the connection to the NATS server at ${server.name} broke`));
    };
    this.running.add(server.online.subscribe({ next, error: (error) => this.fail(error) }));
  }

  /** The server keeps this host's messages until now, so subscribe to `received` first. */
  async open({ frames, frameBytes }: Window): Promise<void> {
    const { server, deployment, here } = this;
    if (this.running.closed) return;
    this.frameBytes = this.withinPayload(frameBytes);
    const subject = subjects.stream(deployment, hostToken(here));
    this.running.add(server.routed(subject).subscribe((message) => this.take(message)));
    try {
      // Left to itself, the server chooses a max_ack_pending within its own limit and the account's.
      const { config } = await server.manager.consumers.add(streamOf(deployment), {
        durable_name: hostToken(here),
        filter_subject: subject,
        deliver_subject: subjects.delivery(server.id),
        ack_policy: "explicit",
      });
      this.mostUnacknowledged = Math.min(frames, orNoLimit(config.max_ack_pending)) * ACKNOWLEDGE.shareOfWindow;
    } catch (error) {
      this.fail(jetStreamError(error));
    }
  }

  received<Type extends StreamMessage["type"]>(type: Type): Observable<Extract<StreamMessage, { type: Type }>> {
    return this.incoming.pipe(
      filter((message): message is Extract<StreamMessage, { type: Type }> => message.type === type),
    );
  }

  send(host: number, message: StreamMessage): void {
    if (this.running.closed) return;
    let bytes: Uint8Array;
    try {
      bytes = bytesOf(message);
      if (bytes.length > MAX_MESSAGE_BYTES) throw new Error(`it is over ${MAX_MESSAGE_BYTES / 2 ** 30} GiB`);
    } catch (error) {
      this.fail(new InputError(`a message of this run cannot travel over NATS: ${messageOf(error)}`));
      return;
    }
    this.serial = (this.serial + 1) % 2 ** 31;
    this.acknowledge();
    const frames = framesOf(bytes, this.here, this.serial, this.frameBytes);
    this.sender.send(subjects.stream(this.deployment, hostToken(host)), frames);
  }

  /** Tries the stream with an empty message, unless there has been another since, so that its loss shows while every host waits. */
  probe(): void {
    if (this.serial === this.probed) this.send(this.here, { type: "envelopes", envelopes: [] });
    this.probed = this.serial;
  }

  close(): void {
    clearTimeout(this.acknowledging);
    this.running.unsubscribe();
  }

  private withinPayload(bytes: number): number {
    return Math.min(bytes, (this.server.connection.info?.max_payload ?? bytes) - HEADROOM_BYTES);
  }

  private fail(error: Error): void {
    if (this.running.closed) return;
    this.close();
    this.broken.next(error);
  }

  private take(message: Msg): void {
    if (this.unacknowledged.push(message) >= this.mostUnacknowledged) this.acknowledge();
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
}
