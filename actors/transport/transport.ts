import { Observable, type Subscriber } from "rxjs";
import type { Message } from "../protocol.ts";
import type { TaskQueue } from "./task-queue.ts";

/** An actor's number, or `SUPERVISOR`. */
export type Subject = number;

export const SUPERVISOR: Subject = -1;

/**
 * Carries a run's messages. Each arrives at least once, after `publish` has returned, in no promised order.
 * A subject has one reader, and what is published before it subscribes waits for it.
 */
export interface Transport {
  publish(subject: Subject, message: Message): void;
  messages(subject: Subject): Observable<Message>;
}

/** Passes messages by reference, within one thread. */
export function memoryTransport(tasks: TaskQueue): Transport {
  const readers = new Map<Subject, Subscriber<Message>>();
  const waiting = new Map<Subject, Message[]>();

  function publish(subject: Subject, message: Message): void {
    tasks.push(() => {
      const reader = readers.get(subject);
      if (reader) reader.next(message);
      else
        waiting
          .set(subject, waiting.get(subject) ?? [])
          .get(subject)
          ?.push(message);
    });
  }

  function messages(subject: Subject): Observable<Message> {
    return new Observable((reader) => {
      readers.set(subject, reader);
      for (const message of waiting.get(subject) ?? []) publish(subject, message);
      waiting.delete(subject);
    });
  }

  return { publish, messages };
}
