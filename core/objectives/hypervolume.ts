import { nondominated } from "./dominance.ts";
import { type Points, pointsAt } from "./objectives.ts";
import { Staircase } from "./staircase.ts";

/** The exact volume that points dominate, up to a reference that is worse than each of them in every objective. */
export function dominatedVolume(points: Points, reference: readonly number[]): number {
  const front = pointsAt(points, nondominated(points, [...points[0].keys()]));
  const [first, ...others] = front;
  const [end, ...corner] = reference;
  const gainOf = gains(others, corner);
  // A sweep along the first objective: from each point on, the cross-section is larger by what that point adds.
  let volume = 0;
  for (let place = 0; place < first.length; place++) volume += (end - first[place]) * gainOf(place);
  return volume;
}

/** What each point, taken in order, adds to the volume that the earlier ones dominate. */
function gains(points: Points, corner: readonly number[]): (place: number) => number {
  const [xs, ys] = points;
  if (points.length === 1) return (place) => (place > 0 ? xs[place - 1] : corner[0]) - xs[place];
  if (points.length === 2) {
    const stairs = new Staircase();
    return (place) => stairs.add(xs[place], ys[place], corner[0], corner[1]);
  }
  // While et al.'s exclusive volume: the point's own box, less what the earlier points cover of it.
  let unbeaten: number[] = [];
  return (place) => {
    const box = points.reduce((volume, row, axis) => volume * (corner[axis] - row[place]), 1);
    const clipped = pointsAt(points, nearby(points, unbeaten, place)).map((row, axis) =>
      row.map((value) => Math.max(value, points[axis][place])),
    );
    unbeaten = unbeaten.filter((other) => worseIn(points, place, other) !== NOWHERE);
    unbeaten.push(place);
    return box - dominatedVolume(clipped, corner);
  };
}

const [NOWHERE, SEVERAL] = [-1, -2];

/** The one objective in which a point is worse than another, or `NOWHERE`, or `SEVERAL`. */
function worseIn(points: Points, place: number, other: number): number {
  let found = NOWHERE;
  for (let axis = 0; axis < points.length; axis++) {
    if (points[axis][place] <= points[axis][other]) continue;
    if (found !== NOWHERE) return SEVERAL;
    found = axis;
  }
  return found;
}

/** One that is worse in just one objective cuts a point's box off there, so those beyond the cut need no sorting. */
function nearby(points: Points, others: readonly number[], place: number): number[] {
  const cuts = points.map(() => Number.POSITIVE_INFINITY);
  for (const other of others) {
    const axis = worseIn(points, other, place);
    if (axis >= 0) cuts[axis] = Math.min(cuts[axis], points[axis][other]);
  }
  return others.filter((other) => {
    for (let axis = 0; axis < cuts.length; axis++) if (points[axis][other] > cuts[axis]) return false;
    return true;
  });
}
