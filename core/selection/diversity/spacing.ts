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

/** Fewer programs, such as a cell's neighbours, are compared pair by pair sooner than anything is set up. */
const MANY = 24;
/** A table has an entry for each node at worst, however much the trees repeat themselves. */
const MOST_TABLED_NODES = 2 ** 23;
/** Once this share of the pairs is near, landmarks rule out too few, and a table of all the distances is quicker. */
const CROWDED = 1 / 25;
const MOST_CROWN_LEVELS = 4;
const MOST_LANDMARKS = 16;
/** With fewer programs than this for each, landmarks would cost more distances than they spare. */
const PROGRAMS_PER_LANDMARK = 12;
/** Far more than a distance can lose to rounding, as a share of it. */
const ROUNDING = 1e-9;

type Between = (a: Node, b: Node) => number;
type Visitor = (a: number, b: number, apart: number) => void;

/**
 * Shows `visit` each pair of groups of equal programs that lie less than `radius` apart, once, with their distance.
 * Each group meets the others in ascending order.
 */
export function forEachPair(
  { forest, roots }: Population,
  groups: Groups,
  distance: Distance,
  radius: number,
  visit: Visitor,
): void {
  const between = distance(forest);
  const all = groups.map(([first]) => roots[first]);
  if (all.length < MANY) {
    walkPairs(all, between, 0, radius, visit);
    return;
  }
  const weights = weightsOf(distance, forest);
  const isBuiltIn = weights !== undefined || configurationOf(distance)?.factory === overlapDistance;
  // Edit distance 1 does not obey the triangle inequality, nor does a power of the codes' difference.
  const isMetric = weights?.weighing.power === 1;
  for (const members of byCrown(forest, all, weights ? decisiveLevels(weights.weighing, radius) : 0)) {
    const programs = members.map((group) => all[group]);
    const visitMembers: Visitor = (a, b, apart) => visit(members[a], members[b], apart);
    if (isBuiltIn && suitTable(forest, programs) && (!isMetric || areCrowded(programs, between, radius))) {
      const table = new PositionTable(forest, programs, weights);
      for (let b = 0; b < programs.length; b++) visitRow(table.row(b), radius, visitMembers);
    } else {
      const landmarks = Math.min(Math.floor(programs.length / PROGRAMS_PER_LANDMARK), MOST_LANDMARKS);
      walkPairs(programs, between, isMetric ? landmarks : 0, radius, visitMembers);
    }
  }
}

function visitRow(row: Float64Array, radius: number, visit: Visitor): void {
  for (let a = 0; a < row.length; a++) if (row[a] < radius) visit(a, row.length, row[a]);
}

/** Measures the pairs that their distances to the first few programs, the landmarks, cannot rule out. */
function walkPairs(
  programs: readonly Node[],
  between: Between,
  landmarks: number,
  radius: number,
  visit: Visitor,
): void {
  const bearings = new Float64Array(programs.length * landmarks);
  let farthest = radius;
  for (let mark = 0; mark < landmarks; mark++) {
    for (let program = 0; program < programs.length; program++) {
      bearings[program * landmarks + mark] = between(programs[program], programs[mark]);
      farthest = Math.max(farthest, bearings[program * landmarks + mark]);
    }
  }
  const reach = radius + ROUNDING * farthest;
  for (let b = 1; b < programs.length; b++) {
    for (let a = 0; a < b; a++) {
      // Two programs are at least as far apart as their distances to any third differ.
      let gap = 0;
      for (let mark = 0; mark < landmarks && gap <= reach; mark++) {
        gap = Math.abs(bearings[a * landmarks + mark] - bearings[b * landmarks + mark]);
      }
      if (gap > reach) continue;
      const apart = between(programs[a], programs[b]);
      if (apart < radius) visit(a, b, apart);
    }
  }
}

function suitTable(forest: Forest, programs: readonly Node[]): boolean {
  return programs.length >= MANY && programs.reduce((sum, root) => sum + forest.size(root), 0) <= MOST_TABLED_NODES;
}

/** A guess from one pair for each program, on which only the speed depends. Siblings lie side by side, so not from those. */
function areCrowded(programs: readonly Node[], between: Between, radius: number): boolean {
  const partnerOf = (place: number): Node => programs[(place + Math.floor(programs.length / 3)) % programs.length];
  return programs.filter((root, place) => between(root, partnerOf(place)) < radius).length >= CROWDED * programs.length;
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
