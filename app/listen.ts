import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { InputError, messageOf } from "../core/input-error.ts";

interface Address {
  readonly host: string;
  /** Without one, the usual port is taken, or any free one if that is busy. */
  readonly port?: number;
  readonly usualPort: number;
}

/** @param name What a refusal calls the server, such as "the dashboard". */
export async function listen(server: Server, name: string, { host, port, usualPort }: Address): Promise<AddressInfo> {
  try {
    await once(server.listen(port ?? usualPort, host), "listening");
    return server.address() as AddressInfo;
  } catch (cause) {
    const busy = (cause as NodeJS.ErrnoException).code === "EADDRINUSE";
    if (busy && port === undefined) return listen(server, name, { host, port: 0, usualPort });
    const reason = busy ? "the port is already in use; choose another, or 0 for any free one" : messageOf(cause);
    throw new InputError(`${name} cannot listen on ${host}, port ${port ?? usualPort}: ${reason}`, { cause });
  }
}
