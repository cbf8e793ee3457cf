import type { JetStreamClient, JetStreamManager } from "@nats-io/jetstream";
import type { Msg, NatsConnection, PermissionViolationError, RequestError } from "@nats-io/transport-node";
import { BehaviorSubject, Observable } from "rxjs";
import type { z } from "zod";
import { InputError, messageOf } from "../../core/input-error.ts";
import { decode, encode } from "../cbor.ts";
import { connectionError, type NatsOptions, openConnection } from "./connection.ts";

const MAX_NOTE_BYTES = 64 * 1024;

/** `absent` is the server's word that nobody listens, so it is sure and comes at once. */
export type Answer = "answered" | "absent" | "silent";

/** A connection to a server with JetStream, and the small notes that travel outside JetStream. No result rests on one. */
export class Server {
  readonly connection: NatsConnection;
  readonly manager: JetStreamManager;
  readonly jetStream: JetStreamClient;
  /** `host:port`, for people. */
  readonly name: string;
  /** Errors when the server will have no more of this client. */
  readonly online = new BehaviorSubject(true);

  static async open(nats: string | NatsOptions): Promise<Server> {
    const [connection, { jetstreamManager }] = await Promise.all([openConnection(nats), import("@nats-io/jetstream")]);
    try {
      return new Server(connection, await jetstreamManager(connection));
    } catch (error) {
      const name = connection.getServer();
      await connection.close();
      throw new InputError(
        (error as Error).name === "JetStreamNotEnabled"
          ? `the NATS server at ${name} has no JetStream; start it with \`nats-server -js\``
          : `cannot use JetStream on the NATS server at ${name} (${messageOf(error)})`,
      );
    }
  }

  private constructor(connection: NatsConnection, manager: JetStreamManager) {
    this.connection = connection;
    this.manager = manager;
    this.jetStream = manager.jetstream();
    this.name = connection.getServer();
    void this.followStatus();
  }

  messages(subject: string): Observable<Msg> {
    return new Observable((reader) => {
      if (this.connection.isClosed()) return undefined;
      const callback = (error: unknown, message: Msg): void => (error ? undefined : reader.next(message));
      const subscription = this.connection.subscribe(subject, { callback });
      return () => subscription.unsubscribe();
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
      await this.connection.request(subject, note && encode(note), { timeout });
      return "answered";
    } catch (error) {
      return (error as Partial<RequestError>).isNoResponders?.() ? "absent" : "silent";
    }
  }

  private async followStatus(): Promise<void> {
    for await (const status of this.connection.status()) {
      if (status.type === "disconnect") this.online.next(false);
      else if (status.type === "reconnect") this.online.next(true);
      else if (status.type === "error" && forbidsOwnSubject(status.error)) {
        this.online.error(new InputError(`the NATS server at ${this.name} says: ${status.error.message}`));
      }
    }
    const error = await this.connection.closed();
    this.online.error(error ? connectionError(this.name, error) : new Error("the connection to NATS is closed"));
  }
}

/** Other subjects are the reply addresses of whoever asked, and may be anything. */
function forbidsOwnSubject(error: Error): boolean {
  return /^(skerry|\$JS)\./.test((error as Partial<PermissionViolationError>).subject ?? "");
}
