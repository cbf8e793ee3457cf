import { overwrite, subset } from "../../../core/population/population.ts";
import type { Block } from "../../../core/population/torus.ts";
import { packIndividuals, unpackIndividuals } from "../../../core/program/pack.ts";
import type { Partition } from "../../transport/partitions.ts";
import type { Exchange } from "./exchange.ts";

/** In every generation a block sends each adjoining block the cells that touch it. With no block, nothing is traded. */
export function borderExchange(actor: number, partitions: readonly Partition[], block?: Block): Exchange {
  // By adjoining actor: the places sent there, and the places that it fills. Neighbourhood is mutual and both lists
  // ascend by cell, so one side's `edge` is the other's `border`.
  const sides = new Map<number, { edge: number[]; border: number[] }>();
  if (block) {
    const { size, cells, degree, neighbors } = block;
    const edgeAt: number[][] = [];
    for (let place = size, owner = 0; place < cells.length; place++) {
      while (cells[place] >= partitions[owner].first + partitions[owner].size) owner++;
      const side = sides.get(owner) ?? { edge: [], border: [] };
      sides.set(owner, side);
      side.border.push(place);
      edgeAt.push(side.edge);
    }
    for (let index = 0; index < neighbors.length; index++) {
      if (neighbors[index] < size) continue;
      const place = Math.floor(index / degree);
      const edge = edgeAt[neighbors[index] - size];
      if (edge.at(-1) !== place) edge.push(place);
    }
  }
  const adjoining = [...sides.keys()];

  return {
    offer: (population, generation) =>
      Array.from(sides, ([to, { edge }]) => ({
        type: "packet",
        generation,
        from: actor,
        to,
        individuals: packIndividuals(subset(population, edge)),
      })),
    senders: () => adjoining,
    absorb(population, packets) {
      for (const { from, individuals } of packets) {
        overwrite(population, sides.get(from)?.border ?? [], unpackIndividuals(population.forest, individuals));
      }
      return { population, arrivals: [] };
    },
  };
}
