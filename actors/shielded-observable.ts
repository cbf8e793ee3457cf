import { Observable, type Observer, type Operator, type Subscription } from "rxjs";
import { warn } from "#platform/warn";
import { messageOf } from "../core/input-error.ts";

/** A watcher whose first exception becomes a warning, and whose others are dropped. */
export function shielded<Value>(watcher: (value: Value) => void): (value: Value) => void {
  let warned = false;
  return (value) => {
    try {
      watcher(value);
    } catch (thrown) {
      if (!warned) warn(`a subscriber threw: ${messageOf(thrown)}`, (thrown as Error)?.stack);
      warned = true;
    }
  };
}

/**
 * RxJS turns a subscriber's exception, or an error that it has no handler for, into a crash of the process, and so
 * of the run. Here the first becomes a process warning and the second is left to the run's `result`.
 */
export class ShieldedObservable<Value> extends Observable<Value> {
  private readonly errorHeard: () => void;

  /** @param errorHeard Called when a subscriber has been told of the stream's error. */
  constructor(source: Observable<Value>, errorHeard: () => void) {
    super((subscriber) => source.subscribe(subscriber));
    this.errorHeard = errorHeard;
  }

  /** What `pipe` builds on, so that a subscriber at the end of a chain is shielded too. */
  override lift<Next>(operator?: Operator<Value, Next>): Observable<Next> {
    return new ShieldedObservable(super.lift(operator), this.errorHeard);
  }

  override subscribe(
    observerOrNext?: Partial<Observer<Value>> | ((value: Value) => void) | null,
    error?: ((error: unknown) => void) | null,
    complete?: (() => void) | null,
  ): Subscription {
    // An operator's own subscriber, which may come from the user's copy of RxJS, is also a subscription.
    if (observerOrNext && "unsubscribe" in observerOrNext && "add" in observerOrNext)
      return super.subscribe(observerOrNext);
    const observer =
      observerOrNext && typeof observerOrNext === "object"
        ? observerOrNext
        : { next: observerOrNext ?? undefined, error: error ?? undefined, complete: complete ?? undefined };
    const shield = shielded((call: () => void) => call());
    return super.subscribe({
      next: (value) => shield(() => observer.next?.(value)),
      error: (failure) => {
        if (observer.error) this.errorHeard();
        shield(() => observer.error?.(failure));
      },
      complete: () => shield(() => observer.complete?.()),
    });
  }
}
