/** A point in the trade-off between size and fitness. */
export interface SizedFitness {
  readonly size: number;
  readonly fitness: number;
}

/** Whether a front, by ascending size, has a member that is neither larger nor less fit. */
export function covers(front: readonly SizedFitness[], size: number, fitness: number): boolean {
  for (const member of front) {
    if (member.size > size) return false;
    if (member.fitness <= fitness) return true;
  }
  return false;
}

/** The valid points that no other covers, by ascending size. Of two equals the earlier stays. */
export function frontOf<Point extends SizedFitness>(points: readonly Point[]): Point[] {
  let best = Number.POSITIVE_INFINITY;
  return points
    .toSorted((a, b) => a.size - b.size || a.fitness - b.fitness)
    .filter(({ fitness }) => {
      const improves = fitness < best;
      if (improves) best = fitness;
      return improves;
    });
}
