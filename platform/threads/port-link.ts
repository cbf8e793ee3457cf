import { Observable } from "rxjs";
import type { Message } from "../../actors/protocol.ts";
import type { Envelope, Link } from "../../actors/transport/linked-transport.ts";
import { messageOf } from "../../core/input-error.ts";
import type { Summarized } from "../../metrics/observers/measure-set.ts";

/** A port, and the hosts that lie behind it. */
export interface PeerPort {
  readonly port: MessagePort;
  readonly hosts: readonly number[];
}

/** What crosses a port. */
export interface PortMessage {
  readonly host: number;
  readonly envelopes: readonly Envelope[];
}

/** Links threads. A port keeps what it is sent until it has a listener. */
export function portLink(peers: readonly PeerPort[]): Link {
  const ports = new Map(peers.flatMap(({ port, hosts }) => hosts.map((host) => [host, port] as const)));
  return {
    send(host, envelopes) {
      const post = (sent: readonly Envelope[]): void =>
        ports.get(host)?.postMessage({ host, envelopes: sent } satisfies PortMessage);
      try {
        post(envelopes);
      } catch {
        post(envelopes.map(({ subject, message }) => ({ subject, message: withCopyableFindings(message) })));
      }
    },
    incoming: new Observable((reader) => {
      for (const { port } of peers)
        port.onmessage = ({ data }: MessageEvent<PortMessage>) => reader.next(data.envelopes);
    }),
  };
}

/** Only a measure's summary can hold something that threads cannot copy, and a measure must not fail its run. */
function withCopyableFindings(message: Message): Message {
  const copyable = (finding: Summarized): Summarized => {
    try {
      return structuredClone(finding);
    } catch (error) {
      return { error: `its summary must be plain data: ${messageOf(error)}` };
    }
  };
  if (message.type === "reports") return { ...message, shares: message.shares.map(copyable) };
  return message.type === "summary" ? { ...message, whole: message.whole.map(copyable) } : message;
}
