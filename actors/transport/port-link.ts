import type { MessagePort } from "node:worker_threads";
import { Observable } from "rxjs";
import type { Letter, Link } from "./linked-transport.ts";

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
    send: (host, letters) => ports.get(host)?.postMessage({ host, letters } satisfies Mailbag),
    incoming: new Observable((reader) => {
      for (const { port } of gateways) port.on("message", ({ letters }: Mailbag) => reader.next(letters));
    }),
  };
}
