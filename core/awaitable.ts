/** A value, now or later. Work that is done at once stays synchronous, as awaiting it would cost more than it does. */
export type Awaitable<Value> = Value | Promise<Value>;

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
}

/** `use` of the value, as soon as there is one. */
export function andThen<Value, Next>(value: Awaitable<Value>, use: (value: Value) => Awaitable<Next>): Awaitable<Next> {
  return isThenable(value) ? Promise.resolve(value).then(use) : use(value as Value);
}

/** What `work` comes to, or else what `recover` makes of its error, whether that is thrown now or later. */
export function orElse<Value>(work: () => Awaitable<Value>, recover: (error: unknown) => Value): Awaitable<Value> {
  try {
    const value = work();
    return isThenable(value) ? Promise.resolve(value).catch(recover) : value;
  } catch (error) {
    return recover(error);
  }
}
