import { Subscription, take } from "rxjs";
import type { SerializedExperiment } from "../../actors/experiment/serialization.ts";
import type { UserModule } from "../../actors/experiment/user-module.ts";
import { SUPERVISOR } from "../../actors/transport/transport.ts";
import { InputError, messageOf } from "../../core/input-error.ts";
import { VERSION } from "../../core/version.ts";
import type { PortMessage } from "../threads/port-link.ts";
import { acquireThread } from "../threads/thread-pool.ts";
import { deleteStream } from "./deployment-stream.ts";
import { Loss } from "./loss.ts";
import { mailLink } from "./mail-link.ts";
import { Mailbox } from "./mailbox.ts";
import { answerPulses, whenGone } from "./pulse.ts";
import type { Server } from "./server.ts";
import { objectionTo } from "./suitability.ts";
import { dismissalSchema, type Hire, type Resignation, subjects } from "./wire.ts";

/** Two minutes. Waiting for a stalled supervisor costs only memory, and a dead one is known at once. */
const PATIENCE = 240;
/** So that a resignation fits in the smallest message that a server is likely to allow. */
const MAX_REASON_LENGTH = 400;

export function resign(server: Server, { deployment, here }: Hire, error: unknown): void {
  const kind = error instanceof Loss ? "loss" : error instanceof InputError ? "input" : "failure";
  const reason = messageOf(error).slice(0, MAX_REASON_LENGTH);
  server.tell(subjects.resignation(deployment), { host: here, kind, reason } satisfies Resignation);
}

/** A worker's part in one deployment: a thread with the actors, and the relay between that thread and the server. */
export class Job {
  readonly hire: Hire;
  /** Closed when the job is over. */
  readonly running = new Subscription();
  private readonly server: Server;
  private readonly modules: readonly UserModule[];
  private readonly notify: (message: string) => void;

  constructor(server: Server, hire: Hire, modules: readonly UserModule[], notify: (message: string) => void) {
    this.server = server;
    this.hire = hire;
    this.modules = modules;
    this.notify = notify;
  }

  start(): void {
    const { server, running } = this;
    const { deployment, here } = this.hire;
    const mailbox = new Mailbox(server, deployment, here);
    running.add(() => mailbox.close());
    running.add(answerPulses(server, subjects.pulse(deployment, here)));
    running.add(server.notes(subjects.dismissal(deployment), dismissalSchema).subscribe(() => running.unsubscribe()));
    running.add(
      whenGone(server, subjects.pulse(deployment, SUPERVISOR), PATIENCE).subscribe(() => {
        running.unsubscribe();
        this.notify("dropped a run whose supervisor is gone");
        void deleteStream(server, deployment);
      }),
    );
    running.add(mailbox.broken.subscribe((error) => this.quit(prefixed("gave up:", error))));

    const { port1: near, port2: far } = new MessageChannel();
    const link = mailLink(mailbox);
    running.add(() => near.close());
    near.onmessage = ({ data }: MessageEvent<PortMessage>) => link.send(data.host, data.envelopes);
    link.incoming.subscribe((envelopes) => {
      try {
        near.postMessage({ host: here, envelopes } satisfies PortMessage);
      } catch {
        // Nested too deeply to copy, so it did not come out of a thread and no actor waits for it.
      }
    });
    const experiments = mailbox.received("serialized").pipe(take(1));
    experiments.subscribe(({ serialized }) =>
      this.startThread(serialized, far).then(
        () => mailbox.send([SUPERVISOR], { type: "ready", host: here }),
        (error) => this.quit(prefixed("refused the run:", error)),
      ),
    );
    void mailbox.open();
  }

  /** Ends the job, and tells its supervisor why. */
  quit(error: Error): void {
    if (this.running.closed) return;
    resign(this.server, this.hire, error);
    this.running.unsubscribe();
    if (!(error instanceof Loss)) this.notify(error.message.replace(/\p{Cc}/gu, " ").slice(0, MAX_REASON_LENGTH));
  }

  private async startThread(given: SerializedExperiment, port: MessagePort): Promise<void> {
    const { modules, running } = this;
    const { here, hostCount } = this.hire;
    const objection = objectionTo(given, { version: VERSION, modules: modules.map(({ digest }) => digest) });
    if (objection) throw new InputError(`it ${objection}`);
    // The path on the wire is never used: the thread loads this machine's own copy.
    const own = modules.find(({ digest }) => digest === given.module?.digest);
    const serialized = { ...given, module: own && { path: own.path, digest: own.digest } };
    const hosts = [SUPERVISOR, ...Array(hostCount).keys()];
    const over = new AbortController();
    running.add(() => over.abort());
    const thread = await acquireThread({ serialized, hostCount, here, peers: [{ port, hosts }] }, over.signal);
    running.add(thread.death.subscribe({ error: (error) => this.quit(prefixed("failed:", error)) }));
    running.add(() => void thread.release());
  }
}

/** The same kind of error, as the rest of a sentence that begins with the worker's name. */
function prefixed(prefix: string, error: unknown): Error {
  const Kind = error instanceof Loss ? Loss : error instanceof InputError ? InputError : Error;
  return new Kind(`${prefix} ${messageOf(error)}`);
}
