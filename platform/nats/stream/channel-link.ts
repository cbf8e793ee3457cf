import { map } from "rxjs";
import { isUrgent } from "../../../actors/protocol.ts";
import type { Envelope, Link } from "../../../actors/transport/linked-transport.ts";
import type { Channel } from "./channel.ts";

// A message costs the server and both ends far more than an envelope does, so envelopes wait for company while the actors
// run ahead. The wait is a share of the link's age, which keeps it from adding much to a short run.
const LINGER_SHARE = 1 / 64;
const LONGEST_LINGER_MS = 32;

/** Links hosts over JetStream. Subscribe to it before the channel is opened. */
export function channelLink(channel: Channel): Link {
  const lingering = new Map<number, Envelope[]>();
  let firstSentAt: number | undefined;
  let flushDue = false;

  function flush(host: number): void {
    channel.send([host], { type: "envelopes", envelopes: lingering.get(host) ?? [] });
    lingering.delete(host);
  }

  function flushAll(): void {
    flushDue = false;
    for (const host of lingering.keys()) flush(host);
  }

  function send(host: number, envelopes: readonly Envelope[]): void {
    firstSentAt ??= performance.now();
    lingering.set(host, (lingering.get(host) ?? []).concat(envelopes));
    if (envelopes.some(({ message }) => isUrgent(message))) flush(host);
    else if (!flushDue) {
      flushDue = true;
      setTimeout(flushAll, Math.min((performance.now() - firstSentAt) * LINGER_SHARE, LONGEST_LINGER_MS));
    }
  }

  return { send, incoming: channel.received("envelopes").pipe(map(({ envelopes }) => envelopes)) };
}
