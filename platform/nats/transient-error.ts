import type { JetStreamApiError } from "@nats-io/jetstream";
import { InputError } from "../../core/input-error.ts";

/** A worker or the server went away. The run goes on with another deployment. */
export class TransientError extends Error {
  override name = "TransientError";
}

/** The account has no room for one more stream or consumer, which it may have when other runs end. */
export class LimitReached extends TransientError {}

/** JetStream's codes for errors, as in the server's errors.json. */
export const CODES = {
  /** Incomplete results, temporarily unavailable, not the leader, offline, and too many requests. */
  passing: [10004, 10008, 10009, 10118, 10167],
  /** The resources of the account, of the cluster and of the server; memory; files; and one stream's bytes. */
  noSpace: [10002, 10005, 10023, 10028, 10047, 10122],
  maxConsumers: 10026,
  maxStreams: 10027,
  storeFailed: 10077,
};

/** The server's answer to a failed call, if there was one. The client library wraps some. */
export function answerIn(error: unknown): Partial<JetStreamApiError> {
  const { name, cause } = error as Error;
  const answer = (name === "JetStreamNotEnabled" ? cause : error) as Partial<JetStreamApiError>;
  return answer.status === undefined ? {} : answer;
}

/** What a failed JetStream call means. A refusal that is not known to pass would only be repeated. */
export function jetStreamError(error: unknown): Error {
  const { status, code = 0, message = "" } = answerIn(error);
  const reached = (limit: string): Error =>
    new LimitReached(`the NATS server has no room for the run's messages (${limit}: ${message})`);
  if (status === undefined) return new TransientError("JetStream does not answer, as when a NATS server is lost");
  if (status === 404 || CODES.passing.includes(code) || message.includes("offline"))
    return new TransientError(`JetStream did not take the run's messages (${message})`);
  if (code === CODES.maxStreams) return reached("max_streams");
  if (code === CODES.maxConsumers) return reached("max_consumers");
  if (CODES.noSpace.includes(code)) return reached("max_mem and max_file");
  return new InputError(`the NATS server will not keep the run's messages: ${message}`);
}
