import type { JetStreamApiError } from "@nats-io/jetstream";
import { InputError, messageOf } from "../../core/input-error.ts";

/** A worker or the server went away. The run goes on with another deployment. */
export class TransientError extends Error {
  override name = "TransientError";
}

/** JetStream's codes for "temporarily unavailable" and "stream is offline". */
const PASSING_CODES = [10008, 10118];

/** What a failed JetStream call means: a refusal, such as a limit of the account, would only be repeated. */
export function jetStreamError(error: unknown): Error {
  const { status, code } = error as Partial<JetStreamApiError>;
  const refused = status !== undefined && status !== 404 && !PASSING_CODES.includes(Number(code));
  return refused
    ? new InputError(`the NATS server will not keep the run's messages in memory: ${messageOf(error)}`)
    : new TransientError(`the NATS server did not take the run's messages (${messageOf(error)})`);
}
