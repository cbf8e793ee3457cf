import type { Observable } from "rxjs";
import { nextTurn } from "#platform/scheduler";
import { isUrgent, type Message } from "../protocol.ts";
import type { TaskQueue } from "./task-queue.ts";
import { memoryTransport, SUPERVISOR, type Subject, type Transport } from "./transport.ts";

export interface Envelope {
  readonly subject: Subject;
  readonly message: Message;
}

/** A host's connection to a run's other hosts. The supervisor's host has the number `SUPERVISOR`. */
export interface Link {
  send(host: number, envelopes: readonly Envelope[]): void;
  /** What was sent before this is subscribed to must not be lost. */
  readonly incoming: Observable<readonly Envelope[]>;
}

export interface Whereabouts {
  readonly here: number;
  /** The host of each actor. */
  readonly hosts: readonly number[];
}

/** A transport that spans hosts: memory for the subjects that live here, and batches over the link for the rest. */
export function linkedTransport(tasks: TaskQueue, link: Link, { here, hosts }: Whereabouts): Transport {
  const local = memoryTransport(tasks);
  const batches = new Map<number, Envelope[]>();
  link.incoming.subscribe((envelopes) => {
    for (const { subject, message } of envelopes) local.publish(subject, message);
  });

  function flush(host: number): void {
    const envelopes = batches.get(host);
    batches.delete(host);
    if (envelopes) link.send(host, envelopes);
  }

  function publish(subject: Subject, message: Message): void {
    const host = subject === SUPERVISOR ? SUPERVISOR : hosts[subject];
    if (host === here) local.publish(subject, message);
    else post(host, { subject, message });
  }

  function post(host: number, envelope: Envelope): void {
    if (!batches.has(host)) {
      batches.set(host, []);
      nextTurn(() => flush(host));
    }
    batches.get(host)?.push(envelope);
    if (isUrgent(envelope.message)) flush(host);
  }

  return { publish, messages: local.messages };
}
