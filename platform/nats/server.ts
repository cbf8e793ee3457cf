import type { JetStreamClient, JetStreamManager } from "@nats-io/jetstream";
import type { Msg, NatsConnection, PermissionViolationError, RequestError } from "@nats-io/transport-node";
import { BehaviorSubject, Observable, type Subscriber } from "rxjs";
import type { z } from "zod";
import { InputError, messageOf } from "../../core/input-error.ts";
import { decode, encode } from "../cbor.ts";
import { connectionError, type NatsOptions, openConnection } from "./connection.ts";
import { newId, subjects } from "./protocol.ts";
import { jetStreamError, TransientError } from "./transient-error.ts";

const MAX_NOTE_BYTES = 64 * 1024;
/** A cluster of servers that is electing a leader drops requests, so they are made again rather than waited for. */
const API_TIMEOUT_MS = 3000;
/** An answer is empty. Any other reply says that the connection has no reader for the subject. */
const NOBODY = { absent: true };

/** `absent` is the word of the server, or of the connection addressed, that nobody listens. It is sure and comes at once. */
export type Answer = "answered" | "absent" | "silent";

/** A connection to a server with JetStream, and the small notes that travel outside JetStream. No result rests on one. */
export class Server {
  readonly id = newId();
  readonly connection: NatsConnection;
  readonly manager: JetStreamManager;
  readonly jetStream: JetStreamClient;
  /** `host:port` of the server that it is connected to, or last was, for people. */
  name: string;
  /** Errors when the server will have no more of this client. */
  readonly online = new BehaviorSubject(true);
  /** Of what is addressed or delivered to this connection, by subject. */
  private readonly readers = new Map<string, Set<Subscriber<Msg>>>();

  static async open(nats: string | NatsOptions): Promise<Server> {
    const [connection, { jetstreamManager }] = await Promise.all([openConnection(nats), import("@nats-io/jetstream")]);
    const manager = await jetstreamManager(connection, { checkAPI: false, timeout: API_TIMEOUT_MS });
    const server = new Server(connection, manager);
    try {
      await server.checkJetStream();
      return server;
    } catch (error) {
      await connection.close();
      throw error;
    }
  }

  private constructor(connection: NatsConnection, manager: JetStreamManager) {
    this.connection = connection;
    this.manager = manager;
    this.jetStream = manager.jetstream();
    this.name = connection.getServer();
    void this.followStatus();
    this.messages(subjects.to(this.id, ">")).subscribe((message) => {
      if (!this.route(message) && message.reply) this.publish(message.reply, NOBODY);
    });
    this.messages(subjects.delivery(this.id)).subscribe((message) => this.route(message));
  }

  /** Takes one of the server's subscriptions, unless the subject is addressed to this connection. */
  messages(subject: string): Observable<Msg> {
    if (subject.startsWith(subjects.to(this.id, "")) && !subject.endsWith(">")) return this.routed(subject);
    return new Observable((reader) => {
      if (this.connection.isClosed()) return undefined;
      const callback = (error: unknown, message: Msg): void => (error ? undefined : reader.next(message));
      const subscription = this.connection.subscribe(subject, { callback });
      return () => subscription.unsubscribe();
    });
  }

  /** What reaches this connection anyway on that subject. */
  routed(subject: string): Observable<Msg> {
    return new Observable((reader) => {
      const readers = this.readers.get(subject) ?? new Set();
      this.readers.set(subject, readers.add(reader));
      return () => readers.delete(reader) && readers.size === 0 && this.readers.delete(subject);
    });
  }

  /** The well-formed notes on a subject, each with a way to answer yes. */
  notes<Note>(subject: string, schema: z.ZodType<Note>): Observable<{ note: Note; confirm(): void }> {
    return new Observable((reader) =>
      this.messages(subject).subscribe((message) => {
        const note = message.data.length <= MAX_NOTE_BYTES ? decode(schema, message.data) : undefined;
        if (note !== undefined) reader.next({ note, confirm: () => this.confirm(message) });
      }),
    );
  }

  confirm({ reply }: Msg): void {
    if (reply) this.publish(reply);
  }

  publish(subject: string, note?: object): void {
    try {
      this.connection.publish(subject, note && encode(note));
    } catch {
      // Whoever waits for a note is ready for it to be lost.
    }
  }

  async request(subject: string, timeout: number, note?: object): Promise<Answer> {
    try {
      const { data } = await this.connection.request(subject, note && encode(note), { timeout });
      return data.length === 0 ? "answered" : "absent";
    } catch (error) {
      return (error as Partial<RequestError>).isNoResponders?.() ? "absent" : "silent";
    }
  }

  private route(message: Msg): boolean {
    const readers = this.readers.get(message.subject);
    for (const reader of [...(readers ?? [])]) reader.next(message);
    return readers !== undefined;
  }

  /** Throws only for what waiting would not mend. */
  private async checkJetStream(): Promise<void> {
    const error = await this.manager.getAccountInfo().then(
      () => undefined,
      (error: Error) => error,
    );
    // This throws if the server has refused a subject or a subscription meanwhile.
    this.online.getValue();
    if (!error) return;
    // The client library says the same of any request that nobody heard.
    if (error.name === "JetStreamNotEnabled" && !this.connection.info?.jetstream)
      throw new InputError(`the NATS server at ${this.name} has no JetStream; start it with \`nats-server -js\``);
    if (!(jetStreamError(error) instanceof TransientError))
      throw new InputError(`cannot use JetStream on the NATS server at ${this.name} (${messageOf(error)})`);
  }

  private async followStatus(): Promise<void> {
    for await (const status of this.connection.status()) {
      if (status.type === "disconnect") this.online.next(false);
      else if (status.type === "reconnect") {
        this.name = this.connection.getServer();
        this.online.next(true);
      } else if (status.type === "error") {
        const refusal = refusalIn(status.error);
        if (refusal) this.online.error(new InputError(`the NATS server at ${this.name} ${refusal}`));
      }
    }
    const error = await this.connection.closed();
    this.online.error(error ? connectionError(this.name, error) : new Error("the connection to NATS is closed"));
  }
}

/** The server keeps the connection after these errors, though it is of no more use. */
function refusalIn(error: Error): string | undefined {
  if (/maximum subscriptions/i.test(error.message))
    return "allows too few subscriptions (max_subs); a connection needs 4";
  // Other subjects are the reply addresses of whoever asked, and may be anything.
  const { subject = "" } = error as Partial<PermissionViolationError>;
  return /^(skerry|\$JS)\./.test(subject) ? `says: ${error.message}` : undefined;
}
