import fc from "fast-check";
import type { Topology } from "../../core/migration/topology.ts";

/**
 * Lawful topologies for any number of demes: lists of one-way links, which may change from epoch to epoch and may leave
 * demes alone. A link's ends count round the demes that there are. They shrink toward no link at all.
 */
export function topologies(): fc.Arbitrary<Topology> {
  const links = fc.array(fc.tuple(fc.nat(15), fc.nat(15)), { maxLength: 24, size: "max" });
  return fc.array(links, { minLength: 1, maxLength: 3 }).map((epochs) => {
    const topology: Topology = ({ deme, count, epoch }) =>
      epochs[epoch % epochs.length].filter(([from]) => from % count === deme).map(([, to]) => to % count);
    const text = epochs.map((list) => list.map((link) => link.join("→")).join(" ") || "no links").join(", then ");
    return Object.assign(topology, { [fc.toStringMethod]: () => text });
  });
}
