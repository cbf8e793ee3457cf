import { InputError, messageOf } from "../core/input-error.ts";
import type { MessageOf } from "./protocol.ts";

type Failure = MessageOf<"failure">;

/** Code of the experiment threw inside an actor. `cause` is what it threw, or a copy if it ran elsewhere. */
export class DemeError extends Error {
  override name = "DemeError";
}

export function failureOf(error: unknown, actor: number, generation: number): Failure {
  const stack = error instanceof Error ? error.stack : undefined;
  const failure: Failure = {
    type: "failure",
    actor,
    generation,
    message: messageOf(error),
    stack,
    badInput: error instanceof InputError,
  };
  // Not enumerable: it may hold anything, so it reaches the supervisor only when nothing has to be copied.
  return Object.defineProperty(failure, "cause", { value: error });
}

export function errorOf(failure: Failure, actorName: string): Error {
  const { message, stack, generation, badInput } = failure;
  const cause = "cause" in failure ? failure.cause : Object.assign(new Error(message), { stack });
  return new (badInput ? InputError : DemeError)(`${actorName} failed in generation ${generation}: ${message}`, {
    cause,
  });
}
