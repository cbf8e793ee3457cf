import type { MessagePort } from "node:worker_threads";
import { Observable } from "rxjs";
import type { Message } from "../../actors/protocol.ts";
import type { Letter, Link } from "../../actors/transport/linked-transport.ts";
import { messageOf } from "../../core/input-error.ts";
import type { Finding } from "../../metrics/observers/measure-set.ts";

/** A port, and the hosts that lie behind it. */
export interface Gateway {
  readonly port: MessagePort;
  readonly hosts: readonly number[];
}

/** What crosses a port. */
export interface Mailbag {
  readonly host: number;
  readonly letters: readonly Letter[];
}

/** Links threads. A port keeps what it is sent until it has a listener. */
export function portLink(gateways: readonly Gateway[]): Link {
  const ports = new Map(gateways.flatMap(({ port, hosts }) => hosts.map((host) => [host, port] as const)));
  return {
    send(host, letters) {
      const post = (sent: readonly Letter[]): void =>
        ports.get(host)?.postMessage({ host, letters: sent } satisfies Mailbag);
      try {
        post(letters);
      } catch {
        post(letters.map(({ subject, message }) => ({ subject, message: withCopyableFindings(message) })));
      }
    },
    incoming: new Observable((reader) => {
      for (const { port } of gateways) port.on("message", ({ letters }: Mailbag) => reader.next(letters));
    }),
  };
}

/** Only a measure's summary can hold something that threads cannot copy, and a measure must not fail its run. */
function withCopyableFindings(message: Message): Message {
  const copyable = (finding: Finding): Finding => {
    try {
      return structuredClone(finding);
    } catch (error) {
      return { error: `its summary must be plain data: ${messageOf(error)}` };
    }
  };
  if (message.type === "report") return { ...message, shares: message.shares.map(copyable) };
  return message.type === "summary"
    ? { ...message, deme: message.deme.map(copyable), whole: message.whole?.map(copyable) }
    : message;
}
