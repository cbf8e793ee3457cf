import { interval, Observable, type Subscription } from "rxjs";
import type { Answer, Server } from "./server.ts";

export const PULSE_MS = 500;
/** An answer that lay unread through a stall of this process still counts. */
const LATEST_ANSWER_MS = 600_000;

export function answerPulses(server: Server, subject: string): Subscription {
  return server.messages(subject).subscribe((message) => server.confirm(message));
}

/**
 * Fires when nobody listens on the subject any more, or after `patience` pulses in a row go unanswered.
 * It counts pulses and not time, so a stall of this very process costs the other side one pulse at most.
 */
export function whenGone(server: Server, subject: string, patience: number): Observable<Exclude<Answer, "answered">> {
  return new Observable((watcher) => {
    let unanswered = 0;
    return interval(PULSE_MS).subscribe(async () => {
      if (unanswered++ >= patience) return watcher.next("silent");
      const answer = await server.ask(subject, LATEST_ANSWER_MS);
      if (answer === "answered") unanswered = 0;
      else if (answer === "absent") watcher.next(answer);
    });
  });
}
