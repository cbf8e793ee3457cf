import { Observable, type Subscriber } from "rxjs";

interface Slots {
  readonly taken: Set<Subscriber<void>>;
  readonly waiting: Set<Subscriber<void>>;
}

/** Keeps each run's awaited calls on a worker within its `concurrency`, across the worker's threads. */
export class CallSlots {
  private readonly runs = new Map<string, Slots>();

  /** Fires when it is this call's turn. Unsubscribing frees the slot, or the place in the queue. */
  take(run: string, concurrency: number): Observable<void> {
    return new Observable((call) => {
      const slots = this.runs.get(run) ?? { taken: new Set(), waiting: new Set() };
      const { taken, waiting } = slots;
      const admit = (): void => {
        for (const next of waiting) {
          if (taken.size >= concurrency) return;
          waiting.delete(next);
          taken.add(next);
          next.next();
        }
      };
      this.runs.set(run, slots);
      waiting.add(call);
      admit();
      return () => {
        taken.delete(call);
        waiting.delete(call);
        admit();
        if (taken.size === 0) this.runs.delete(run);
      };
    });
  }
}
