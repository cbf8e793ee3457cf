import { interval, Observable, type Subscription } from "rxjs";
import type { Answer, Server } from "./server.ts";

export const HEARTBEAT_MS = 500;
/** An answer that lay unread through a stall of this process still counts. */
const LATEST_ANSWER_MS = 600_000;

export function answerHeartbeats(server: Server, subject: string): Subscription {
  return server.messages(subject).subscribe((message) => server.confirm(message));
}

/**
 * Fires when nobody listens on the subject any more, or after `maxMissed` heartbeats in a row go unanswered.
 * It counts heartbeats and not time, so a stall of this very process costs the other side one heartbeat at most.
 */
export function whenGone(server: Server, subject: string, maxMissed: number): Observable<Exclude<Answer, "answered">> {
  return new Observable((watcher) => {
    let unanswered = 0;
    return interval(HEARTBEAT_MS).subscribe(async () => {
      if (unanswered++ >= maxMissed) return watcher.next("silent");
      const answer = await server.request(subject, LATEST_ANSWER_MS);
      if (answer === "answered") unanswered = 0;
      else if (answer === "absent") watcher.next(answer);
    });
  });
}
