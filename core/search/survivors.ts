import type { Population } from "../population/population.ts";
import { hashOfRow } from "../selection/groups.ts";

export interface Competition {
  /** The parents, then their offspring. */
  readonly pool: Population;
  readonly parentCount: number;
  /** 1 for each parent that the selection chose. */
  readonly chosen: Uint8Array;
  /** Each one's errors, if the selection reads them. */
  readonly rows?: readonly Float64Array[];
  /** How many may be alike, in their errors or else their fitness, before the others come last. */
  readonly copies: number;
  readonly elite: number;
}

/**
 * The pool's places, in the order in which they deserve to survive: the fitter first, then the smaller, then the
 * newer. A selection that reads errors values more than fitness, so there its choices go first, and offspring next.
 */
export function survivalOrder({ pool, parentCount, chosen, rows, copies, elite }: Competition): number[] {
  const { forest, roots, fitness } = pool;
  const sizes = roots.map((root) => forest.size(root));
  const order: number[] = [];
  for (let place = 0; place < roots.length; place++) order.push(place);
  order.sort((a, b) => fitness[a] - fitness[b] || sizes[a] - sizes[b] || b - a);
  const tiers: number[][] = [[], [], [], []];
  const counts = new Map<number, number>();
  for (const place of order) {
    const key = rows ? hashOfRow(rows[place]) >> 2 : fitness[place];
    const earlier = counts.get(key) ?? 0;
    counts.set(key, earlier + 1);
    if (tiers[0].length < elite) tiers[0].push(place);
    else if (earlier >= copies) tiers[3].push(place);
    else if (place >= parentCount) tiers[rows ? 1 : 0].push(place);
    else tiers[rows && !chosen[place] ? 2 : 0].push(place);
  }
  return tiers[0].concat(tiers[1], tiers[2], tiers[3]);
}
