import { map } from "rxjs";
import type { Letter, Link } from "../transport/linked-transport.ts";
import type { Mailbox } from "./mailbox.ts";

/** A message costs the server and both ends far more than a letter does, so letters wait this long for company. */
const LINGER_MS = 8;

/** Links hosts over JetStream. Subscribe to it before the mailbox is opened. */
export function mailLink(mailbox: Mailbox): Link {
  /** By host, the letters held back because something was sent there only just now. */
  const lingering = new Map<number, Letter[]>();

  function flush(host: number): void {
    const letters = lingering.get(host) ?? [];
    lingering.set(host, []);
    mailbox.send([host], { type: "letters", letters });
  }

  function expire(host: number): void {
    if (lingering.get(host)?.length === 0) {
      lingering.delete(host);
      return;
    }
    flush(host);
    setTimeout(expire, LINGER_MS, host);
  }

  function send(host: number, letters: readonly Letter[]): void {
    const held = lingering.get(host);
    lingering.set(host, [...(held ?? []), ...letters]);
    if (!held) expire(host);
    // Another actor may be idle until it has a packet.
    else if (letters.some(({ message }) => message.type === "packet")) flush(host);
  }

  return { send, incoming: mailbox.received("letters").pipe(map(({ letters }) => letters)) };
}
