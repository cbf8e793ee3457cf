import { withinTime } from "#platform/watchdog";
import { type Awaitable, andThen, isThenable, orElse } from "../../../core/awaitable.ts";

/** The last argument of `simulate`, `error`, `evaluate` and `evaluateBatch`. */
export interface CallContext {
  /** Aborted when the call is timed out, or its run ends. */
  readonly signal: AbortSignal;
  /** Set where the cases vary with it. */
  readonly generation: number | undefined;
}

export interface CallPolicy {
  readonly timeout?: number;
  readonly retries: number;
}

export const TIMED_OUT = Symbol("timed out");
/** Before the first retry of an awaited call. It doubles with each. */
export const BACKOFF_MS = 25;

/** The calls that score one program, or one batch, made one after another under a timeout and with retries. */
export class Calls implements CallContext {
  readonly generation: number | undefined;
  readonly #policy: CallPolicy;
  readonly #batch?: AbortSignal;
  #controller?: AbortController;

  constructor(policy: CallPolicy, generation: number | undefined, batch?: AbortSignal) {
    this.generation = generation;
    this.#policy = policy;
    this.#batch = batch;
  }

  // Made when first read, as it costs more than a cheap simulation does.
  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    return this.#controller.signal;
  }

  /** What the call gives, or `TIMED_OUT`. */
  make(call: () => unknown, attempt = 0): Awaitable<unknown> {
    if (attempt === this.#policy.retries) return this.#inTime(call);
    let awaited = false;
    const watched = (): unknown => {
      const value = this.#inTime(call);
      awaited = isThenable(value);
      return value;
    };
    return orElse(watched, () => {
      const again = (): unknown => this.make(call, attempt + 1);
      return awaited ? new Promise((resolve) => setTimeout(resolve, BACKOFF_MS << attempt)).then(again) : again();
    });
  }

  #inTime(call: () => unknown): Awaitable<unknown> {
    this.#batch?.throwIfAborted();
    const { timeout } = this.#policy;
    const startedAt = performance.now();
    const value = timeout === undefined ? call() : withinTime(timeout, call, TIMED_OUT);
    if (isThenable(value)) return this.await(value, timeout && timeout - (performance.now() - startedAt));
    return value === TIMED_OUT ? this.#timeOut() : value;
  }

  /** A call's answer, or `TIMED_OUT` after so long. Meanwhile the end of its batch aborts its signal. */
  await(answer: PromiseLike<unknown>, ms?: number): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const timer = ms === undefined ? undefined : setTimeout(() => resolve(this.#timeOut()), Math.max(ms, 1));
      const abort = (): void => {
        clearTimeout(timer);
        this.#abort(this.#batch?.reason);
      };
      this.#batch?.addEventListener("abort", abort);
      Promise.resolve(answer)
        .then(resolve, reject)
        .finally(() => {
          clearTimeout(timer);
          this.#batch?.removeEventListener("abort", abort);
        });
    });
  }

  #timeOut(): typeof TIMED_OUT {
    this.#abort(new DOMException("the call was timed out", "TimeoutError"));
    return TIMED_OUT;
  }

  #abort(reason: unknown): void {
    this.#controller ??= new AbortController();
    this.#controller.abort(reason);
  }
}

/** Does a step for each index in turn, waiting only for those that give a promise. A step that gives false is the last. */
export function inTurn(count: number, step: (index: number) => Awaitable<boolean>, first = 0): Awaitable<boolean> {
  for (let index = first; index < count; index++) {
    const goOn = step(index);
    if (goOn === true) continue;
    return goOn !== false && goOn.then((yes) => yes && inTurn(count, step, index + 1));
  }
  return true;
}

/** The same for steps that all go on. */
export function eachInTurn(count: number, step: (index: number) => Awaitable<void>): Awaitable<void> {
  const finished = inTurn(count, (index) => step(index)?.then(() => true) ?? true);
  return andThen(finished, () => {});
}
