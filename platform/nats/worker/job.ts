import { defer, map, type Observable, Subscription, startWith, switchMap, timer } from "rxjs";
import type { SerializedExperiment } from "../../../actors/experiment/serialization.ts";
import type { UserModule } from "../../../actors/experiment/user-module.ts";
import type { Envelope, Link } from "../../../actors/transport/linked-transport.ts";
import { SUPERVISOR } from "../../../actors/transport/transport.ts";
import { InputError, messageOf } from "../../../core/input-error.ts";
import { VERSION } from "../../../core/version.ts";
import type { PortMessage } from "../../threads/port-link.ts";
import { acquireThread } from "../../threads/thread-pool.ts";
import { answerHeartbeats, HEARTBEAT_MS, whenGone } from "../heartbeat.ts";
import { type JobError, type JobRequest, stopSchema, subjects } from "../protocol.ts";
import type { Server } from "../server.ts";
import { Channel } from "../stream/channel.ts";
import { channelLink } from "../stream/channel-link.ts";
import { deleteStream } from "../stream/deployment-stream.ts";
import { incompatibility } from "../suitability.ts";
import { TransientError } from "../transient-error.ts";
import type { CallSlots } from "./call-slots.ts";
import type { ExperimentCache } from "./experiment-cache.ts";

/** Two minutes. Waiting for a stalled supervisor costs only memory, and a dead one is known at once. */
const MAX_MISSED_HEARTBEATS = 240;
const CLEAN_UP_AFTER_MS = 2000;
/** So that an error fits in the smallest message that a server is likely to allow. */
const MAX_REASON_LENGTH = 400;

export function sendJobError(server: Server, { deployment, here }: JobRequest, error: unknown): void {
  const kind = error instanceof TransientError ? "transient" : error instanceof InputError ? "input" : "failure";
  const reason = messageOf(error).slice(0, MAX_REASON_LENGTH);
  server.publish(subjects.jobError(deployment), { host: here, kind, reason } satisfies JobError);
}

/** A worker's part in one deployment: a thread with the actors, and the relay between that thread and the server. */
export class Job {
  readonly request: JobRequest;
  /** Closed when the job is over. */
  readonly running = new Subscription();
  private readonly server: Server;
  private readonly modules: readonly UserModule[];
  private readonly notify: (message: string) => void;

  constructor(server: Server, request: JobRequest, modules: readonly UserModule[], notify: (message: string) => void) {
    this.server = server;
    this.request = request;
    this.modules = modules;
    this.notify = notify;
  }

  start(experiments: ExperimentCache, slots: CallSlots): void {
    const { server, running } = this;
    const { deployment, here, experiment, window } = this.request;
    const channel = new Channel(server, deployment, here);
    running.add(() => channel.close());
    const heartbeat = subjects.heartbeat(deployment, here, server.id);
    running.add(answerHeartbeats(server, heartbeat));
    running.add(server.notes(subjects.stop(deployment, server.id), stopSchema).subscribe(() => running.unsubscribe()));
    // The supervisor's own heartbeats show that it is there, so it is asked only once they have stopped.
    const gone = whenGone(server, subjects.heartbeat(deployment, SUPERVISOR), MAX_MISSED_HEARTBEATS);
    const askLater = (): Observable<unknown> => timer(HEARTBEAT_MS).pipe(switchMap(() => gone));
    running.add(
      server
        .messages(heartbeat)
        .pipe(startWith(undefined), switchMap(askLater))
        .subscribe(() => {
          running.unsubscribe();
          this.notify("dropped a run whose supervisor is gone");
          void deleteStream(server, deployment);
        }),
    );
    // The supervisor deletes the stream, unless it ends during an outage.
    if (here === 0) running.add(() => setTimeout(() => deleteStream(server, deployment), CLEAN_UP_AFTER_MS).unref());
    running.add(channel.broken.subscribe((error) => this.quit(prefixed("gave up:", error))));

    const { port1: near, port2: far } = new MessageChannel();
    running.add(() => near.close());
    this.relay(channelLink(channel), near, slots);
    const fetched = defer(() => {
      channel.send(SUPERVISOR, { type: "fetch", host: here });
      return channel.received("serialized").pipe(map(({ serialized }) => serialized));
    });
    running.add(
      experiments.use(experiment, fetched).subscribe((serialized) =>
        this.startThread(serialized, far).then(
          () => channel.send(SUPERVISOR, { type: "ready", host: here }),
          (error) => this.quit(prefixed("refused the run:", error)),
        ),
      ),
    );
    void channel.open(window);
  }

  /** Ends the job, and tells its supervisor why. */
  quit(error: Error): void {
    if (this.running.closed) return;
    sendJobError(this.server, this.request, error);
    this.running.unsubscribe();
    if (!(error instanceof TransientError))
      this.notify(error.message.replace(/\p{Cc}/gu, " ").slice(0, MAX_REASON_LENGTH));
  }

  /** Passes envelopes both ways. A request to score programs waits here for a slot, and its answer frees that. */
  private relay(link: Link, thread: MessagePort, slots: CallSlots): void {
    const { here, experiment } = this.request;
    const calls = new Map<string, Subscription>();
    const pass = (envelopes: readonly Envelope[]): void => {
      try {
        if (envelopes.length > 0) thread.postMessage({ host: here, envelopes } satisfies PortMessage);
      } catch {
        // Nested too deeply to copy, so it did not come out of a thread and no actor waits for it.
      }
    };
    thread.onmessage = ({ data: { host, envelopes } }: MessageEvent<PortMessage>) => {
      for (const { message } of envelopes) {
        if (message.type !== "evaluated") continue;
        calls.get(message.id)?.unsubscribe();
        calls.delete(message.id);
      }
      link.send(host, envelopes);
    };
    link.incoming.subscribe((envelopes) => {
      const atOnce: Envelope[] = [];
      for (const envelope of envelopes) {
        const { message } = envelope;
        if (message.type !== "evaluate" || !message.concurrency) atOnce.push(envelope);
        else if (!calls.has(message.id)) {
          const call = slots.take(experiment, message.concurrency).subscribe(() => pass([envelope]));
          calls.set(message.id, call);
          this.running.add(call);
        }
      }
      pass(atOnce);
    });
  }

  private async startThread(given: SerializedExperiment, port: MessagePort): Promise<void> {
    const { modules, running } = this;
    const { here, hostCount } = this.request;
    const reason = incompatibility(given, { version: VERSION, modules: modules.map(({ digest }) => digest) });
    if (reason) throw new InputError(`it ${reason}`);
    // The path on the wire is never used: the thread loads this machine's own copy.
    const own = modules.find(({ digest }) => digest === given.module?.digest);
    const serialized = {
      ...given,
      module: own && { path: own.path, digest: own.digest, loadId: given.module?.loadId },
    };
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
  const Kind = error instanceof TransientError ? TransientError : error instanceof InputError ? InputError : Error;
  return new Kind(`${prefix} ${messageOf(error)}`);
}
