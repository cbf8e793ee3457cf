import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** A proxy on loopback to a port there, which holds all bytes back for `ms` in each direction. */
export async function delayedLink(port: number, ms: number): Promise<{ url: string; close(): void }> {
  // Timers of one length fire in the order that they were set.
  const forward = (from: Socket, to: Socket): void => {
    from.on("data", (bytes) => setTimeout(() => to.write(bytes), ms));
    from.on("close", () => setTimeout(() => to.destroy(), ms));
    from.on("error", () => {});
  };
  const proxy = createServer({ noDelay: true }, (client) => {
    const server = connect({ port, host: "127.0.0.1", noDelay: true });
    forward(client, server);
    forward(server, client);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return { url: `nats://127.0.0.1:${(proxy.address() as AddressInfo).port}`, close: () => void proxy.close() };
}
