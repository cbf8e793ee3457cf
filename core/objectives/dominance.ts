import type { Population } from "../population/population.ts";
import { objectivesOf, type Points } from "./objectives.ts";
import { Staircase } from "./staircase.ts";

/** One front, which gets its points in lexicographic order, so that the first objective needs no comparing. */
interface Front {
  readonly places: number[];
  /** Whether a member is no worse in any objective. */
  covers(place: number): boolean;
  add(place: number): void;
}

/** A test takes one step for two objectives, a binary search for three, and a pass over the front for more. */
function emptyFront(points: Points): Front {
  const [, second, third] = points;
  const places: number[] = [];
  if (points.length === 3) {
    const stairs = new Staircase();
    return {
      places,
      covers: (place) => stairs.covers(second[place], third[place]),
      add(place) {
        stairs.add(second[place], third[place]);
        places.push(place);
      },
    };
  }
  function covers(place: number): boolean {
    const oldest = third ? 0 : Math.max(places.length - 1, 0);
    for (let index = places.length - 1; index >= oldest; index--) {
      let row = 1;
      while (row < points.length && points[row][places[index]] <= points[row][place]) row++;
      if (row === points.length) return true;
    }
    return false;
  }
  return { places, covers, add: (place) => places.push(place) };
}

function lexicographic(points: Points): (a: number, b: number) => number {
  return (a, b) => {
    for (let row = 0; row < points.length; row++) {
      if (points[row][a] !== points[row][b]) return points[row][a] - points[row][b];
    }
    return 0;
  };
}

/** The places of the points that no other dominates, in lexicographic order. Of equals, the first listed stays. */
export function nondominated(points: Points, places: readonly number[]): number[] {
  const front = emptyFront(points);
  for (const place of places.toSorted(lexicographic(points))) if (!front.covers(place)) front.add(place);
  return front.places;
}

/**
 * Non-dominated sorting, by Zhang et al.'s binary search over the fronts. Each front is in lexicographic order.
 * Of equals, the later dominates the earlier: otherwise copies of a lone terminal would soon fill the first front.
 */
export function frontsOf(points: Points, places: readonly number[]): number[][] {
  const compare = lexicographic(points);
  const fronts: Front[] = [];
  for (const place of places.toSorted((a, b) => compare(a, b) || b - a)) {
    let rank = 0;
    for (let end = fronts.length; rank < end; ) {
      const middle = (rank + end) >> 1;
      if (fronts[middle].covers(place)) rank = middle + 1;
      else end = middle;
    }
    fronts[rank] ??= emptyFront(points);
    fronts[rank].add(place);
  }
  return fronts.map((front) => front.places);
}

/** A population's Pareto front, from its fittest on. Of valid programs with equal objectives, the smallest stands for all. */
export function paretoPlaces(population: Population): number[] {
  const { forest, roots, fitness } = population;
  const valid = [...roots.keys()].filter((place) => Number.isFinite(fitness[place]));
  return nondominated(
    objectivesOf(population),
    valid.sort((a, b) => forest.size(roots[a]) - forest.size(roots[b])),
  );
}
