import type { HostSupply } from "../../../actors/evaluation/pool.ts";
import type { Placement } from "../../../actors/transport/placement.ts";
import { checkNats, type NatsOptions } from "../connection.ts";
import type { Cluster } from "./cluster.ts";

/** A connection that serves one run. It is opened when first needed, and a wrong option throws at once. */
export class OwnCluster {
  private readonly nats: string | NatsOptions;
  private cluster?: Promise<Cluster>;

  constructor(nats: string | NatsOptions) {
    checkNats(nats);
    this.nats = nats;
  }

  connect(): Promise<Cluster> {
    this.cluster ??= import("./cluster.ts").then(({ connectCluster }) => connectCluster(this.nats));
    return this.cluster;
  }

  placement(outgrown: () => void): Placement {
    return async (request) => (await this.connect()).placement({ outgrown })(request);
  }

  supply(): HostSupply {
    return {
      placement: async (request) => (await this.connect()).placement({ hosts: 1, pooled: true })(request),
      local: false,
      capacity: async ({ signal, notify, serialized }) => (await this.connect()).capacity(signal, notify, serialized()),
    };
  }

  async close(): Promise<void> {
    const cluster = await this.cluster?.catch(() => undefined);
    await cluster?.close();
  }
}
