// A topology is a plain function. Because this file exports its experiment, the function can run on threads or workers:
//   skerry run examples/custom-topology.ts --threads 2
import { defineExperiment, islands, multiplexer, type Topology } from "skerry";

/** Sends 1, 2 and then 4 demes along, so that news reaches all eight within three epochs. */
const leapfrog: Topology = ({ deme, count, epoch }) => [(deme + 2 ** (epoch % 3)) % count];

export default defineExperiment({
  problem: multiplexer({ addressBits: 3 }),
  preset: "folino",
  model: islands({ count: 8, topology: leapfrog, migration: { every: 5 } }),
  population: 400,
  generations: 40,
});
