import { map, tap } from "rxjs";
import type { Envelope, Link } from "../../../actors/transport/linked-transport.ts";
import type { Channel } from "./channel.ts";
import { Urgency } from "./urgency.ts";

// A message costs the server and both ends far more than an envelope does, so envelopes wait for company while the actors
// run ahead. The wait is a share of the link's age, which keeps it from adding much to a short run.
const LINGER = { share: 1 / 16, mostMs: 100, carriedMs: 2000 };

/** Links hosts over JetStream. Subscribe to it before the channel is opened. */
export function channelLink(channel: Channel): Link {
  const lingering = new Map<number, readonly Envelope[]>();
  const urgency = new Urgency();
  const canWait = (envelopes: readonly Envelope[]): boolean =>
    envelopes.every(({ message }) => urgency.canWait(message));
  let firstSentAt: number | undefined;
  let due: { readonly at: number; readonly timer: NodeJS.Timeout } | undefined;

  function flush(host: number): void {
    channel.send(host, { type: "envelopes", envelopes: lingering.get(host) ?? [] });
    lingering.delete(host);
  }

  function flushAll(): void {
    due = undefined;
    for (const host of lingering.keys()) flush(host);
  }

  function flushWithin(ms: number): void {
    const at = performance.now() + ms;
    if (due && due.at <= at) return;
    clearTimeout(due?.timer);
    due = { at, timer: setTimeout(flushAll, ms).unref() };
  }

  function send(host: number, envelopes: readonly Envelope[]): void {
    firstSentAt ??= performance.now();
    for (const { message } of envelopes) urgency.note(message);
    lingering.set(host, (lingering.get(host) ?? []).concat(envelopes));
    if (!canWait(envelopes)) flush(host);
    else if (envelopes.every(({ message }) => urgency.isCarried(message))) flushWithin(LINGER.carriedMs);
    else flushWithin(Math.min((performance.now() - firstSentAt) * LINGER.share, LINGER.mostMs));
  }

  /** Actors that have come further may now be waiting for what lingers. */
  function receive(envelopes: readonly Envelope[]): void {
    const { reported } = urgency;
    for (const { message } of envelopes) urgency.note(message);
    if (urgency.reported > reported) for (const [host, held] of lingering) if (!canWait(held)) flush(host);
  }

  const incoming = channel.received("envelopes").pipe(map(({ envelopes }) => envelopes));
  return { send, incoming: incoming.pipe(tap(receive)) };
}
