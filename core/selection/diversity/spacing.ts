import { callable } from "../../parts/options.ts";
import { configurationOf } from "../../parts/part.ts";
import type { Population } from "../../population/population.ts";
import { type Distance, overlapDistance, weightsOf } from "../../program/distances.ts";
import type { Forest, Node } from "../../program/forest.ts";
import { costOf, type Weighing } from "../../program/overlay.ts";
import { scramble } from "../../random.ts";
import type { Groups } from "../groups.ts";
import { PositionTable } from "./position-table.ts";

export const distanceOption = callable<Distance>("overlapDistance()").meta({ role: "distance" });

/** Fewer programs are compared pair by pair sooner than a table is built. */
const FEWEST_TABLED = 12;
/** A table has an entry for each node at worst, however much the trees repeat themselves. */
const MOST_TABLED_NODES = 2 ** 23;
const MOST_CROWN_LEVELS = 4;

/**
 * Shows `visit` each pair of groups of equal programs that lie less than `radius` apart, once, with their distance.
 * Each group meets the others in ascending order.
 */
export function forEachPair(
  { forest, roots }: Population,
  groups: Groups,
  distance: Distance,
  radius: number,
  visit: (a: number, b: number, apart: number) => void,
): void {
  const all = groups.map(([first]) => roots[first]);
  // A cell of a grid comes here with a handful, in every generation.
  const weights = all.length >= FEWEST_TABLED ? weightsOf(distance, forest) : undefined;
  for (const members of byCrown(forest, all, weights ? decisiveLevels(weights.weighing, radius) : 0)) {
    const programs = members.map((group) => all[group]);
    const rowOf = distancesToEarlier(forest, programs, distance);
    for (let b = 0; b < members.length; b++) {
      const row = rowOf(b);
      for (let a = 0; a < b; a++) if (row[a] < radius) visit(members[a], members[b], row[a]);
    }
  }
}

/** How many levels from the root count so much that one differing label in them takes a pair out of the radius. */
function decisiveLevels({ codes = [1], power, falloff }: Weighing, radius: number): number {
  const sorted = [0, ...codes].sort((a, b) => a - b);
  const narrowest = sorted.slice(1).reduce((least, code, place) => Math.min(least, code - sorted[place]), Infinity);
  let levels = 0;
  for (let cost = costOf(narrowest, power); cost >= radius && levels < MOST_CROWN_LEVELS; cost /= falloff) levels++;
  return levels;
}

/** The places of the programs whose top levels have the same symbols. */
function byCrown(forest: Forest, programs: readonly Node[], levels: number): Iterable<number[]> {
  // Two crowns with one hash are only compared in vain.
  const hashOf = (node: Node, levels: number): number => {
    let hash = forest.symbol(node);
    for (let slot = 0; levels > 1 && slot < forest.arity(node); slot++)
      hash = scramble(hash + 1) ^ hashOf(forest.child(node, slot), levels - 1);
    return hash;
  };
  const crowns = new Map<number, number[]>();
  for (const [place, program] of programs.entries()) {
    const hash = levels > 0 ? hashOf(program, levels) : 0;
    if (!crowns.get(hash)?.push(place)) crowns.set(hash, [place]);
  }
  return crowns.values();
}

/** For each of the programs in turn, its distances to those before it. */
function distancesToEarlier(
  forest: Forest,
  programs: readonly Node[],
  distance: Distance,
): (b: number) => Float64Array {
  const nodes = programs.reduce((sum, program) => sum + forest.size(program), 0);
  const pays = programs.length >= FEWEST_TABLED && nodes <= MOST_TABLED_NODES;
  const weights = pays ? weightsOf(distance, forest) : undefined;
  if (!weights && !(pays && configurationOf(distance)?.factory === overlapDistance)) {
    const between = distance(forest);
    const row = new Float64Array(programs.length);
    return (b) => {
      for (let a = 0; a < b; a++) row[a] = between(programs[a], programs[b]);
      return row;
    };
  }
  const table = new PositionTable(forest, programs, weights);
  return (b) => table.row(b);
}
