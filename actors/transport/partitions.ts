import type { Plan } from "../experiment/plan.ts";

/** One actor's share of the population: a whole deme, or a block of consecutive cells. */
export interface Partition {
  readonly name: string;
  readonly deme: number;
  /** The index in the deme of its first individual. */
  readonly first: number;
  readonly size: number;
  /** The index of the thread or worker that runs it. */
  readonly host: number;
}

/** The most hosts that the plan can keep busy. */
export function usefulHosts({ model, demes, population }: Plan): number {
  // A block of a few cells would spend its time on borders.
  return model.kind === "cellular" ? (model.blocks ?? Math.ceil(population / 16)) : demes.length;
}

/** The actors in order of deme, then index, so that "the first" of a tie is the same however a grid is cut. */
export function partitionsOf(plan: Plan, hosts: number): Partition[] {
  const { model, demes, population } = plan;
  if (model.kind !== "cellular")
    return spread(
      demes.map(({ size }, deme) => ({ name: `deme ${deme}`, deme, first: 0, size })),
      hosts,
    );
  const count = model.blocks ?? Math.min(hosts, usefulHosts(plan));
  const start = (block: number): number => Math.floor((population * block) / count);
  const blocks = Array.from({ length: count }, (_, block) => ({
    name: `deme 0, block ${block}`,
    deme: 0,
    first: start(block),
    size: start(block + 1) - start(block),
  }));
  return spread(blocks, hosts);
}

/** The actors of each host that has any. */
export function actorsByHost(partitions: readonly Partition[]): number[][] {
  const hosts: number[][] = [];
  for (const [actor, { host }] of partitions.entries()) {
    if (host !== partitions[actor - 1]?.host) hosts.push([]);
    hosts[hosts.length - 1].push(actor);
  }
  return hosts;
}

/** Gives each host a run of consecutive actors with about the same number of individuals. */
function spread(shares: readonly Omit<Partition, "host">[], hosts: number): Partition[] {
  if (shares.length <= hosts) return shares.map((share, host) => ({ ...share, host }));
  const total = shares.reduce((sum, { size }) => sum + size, 0);
  let before = 0;
  return shares.map((share) => {
    const host = Math.floor(((before + share.size / 2) * hosts) / total);
    before += share.size;
    return { ...share, host };
  });
}
