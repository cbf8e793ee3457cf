import { z } from "zod";
import { grouped } from "../../../core/numbers.ts";
import { nondominated } from "../../../core/objectives/dominance.ts";
import { dominatedVolume } from "../../../core/objectives/hypervolume.ts";
import { objectivesOf, type Points, pointsAt } from "../../../core/objectives/objectives.ts";
import { definePart } from "../../../core/parts/part.ts";
import { type Census, defineMeasure } from "../../measure.ts";

/** The most points on a front, by the number of objectives. Beyond three, the time grows much faster than the front. */
const MAX_POINTS = [0, 0, Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY, 5000, 2000, 500, 200, 100];
const MAX_OBJECTIVES = MAX_POINTS.length - 1;

/** The front of the points that beat the reference. It is a set in a fixed order, so no cut can change it. */
interface Front {
  readonly points: Points;
  readonly corner: readonly number[];
}

function frontAmong(points: Points, corner: readonly number[]): Front {
  const inside = [...points[0].keys()].filter((place) => points.every((row, axis) => row[place] < corner[axis]));
  return { points: pointsAt(points, nondominated(points, inside)), corner };
}

function concatenated(first: Float64Array, second: Float64Array): Float64Array {
  const both = new Float64Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

interface Sides {
  readonly maximize?: boolean;
  readonly columns?: readonly { readonly name: string; readonly direction?: string }[];
}

/** What `objectivesOf` gives, by name. */
function axesOf({ columns = [], maximize }: Sides): { name: string; maximized?: boolean }[] {
  const own = columns.flatMap(({ name, direction }) =>
    direction ? [{ name, maximized: direction === "maximize" }] : [],
  );
  return own.length > 0 ? own : [{ name: "fitness", maximized: maximize }, { name: "size" }];
}

/** Zitzler and Thiele's size of the space that the population dominates, exactly, up to a `reference` point. */
export const hypervolume = definePart({
  role: "measure",
  name: "hypervolume",
  description: "The volume that the Pareto front dominates",
  schema: z.strictObject({
    /** For each objective by name, the worst value that still counts. Without objectives, for `fitness` and `size`. */
    reference: z.record(z.string(), z.number({ error: "must be a finite number" }), {
      error: "must give each objective's worst value by name, such as { error: 10, size: 100 }",
    }),
  }),
  create: ({ reference }) =>
    defineMeasure({
      name: "hypervolume",
      meaning: "The volume between the Pareto front and the reference point",
      fault({ problem }) {
        const names = axesOf(problem).map(({ name }) => name);
        if (names.length > MAX_OBJECTIVES) return `takes at most ${MAX_OBJECTIVES} objectives, not ${names.length}`;
        const given = Object.keys(reference);
        if (given.length === names.length && names.every((name) => given.includes(name))) return undefined;
        return `needs a reference with ${names.join(" and ")}, not with ${given.join(" and ") || "nothing"}`;
      },
      summarize: (census: Census) =>
        frontAmong(
          objectivesOf(census),
          axesOf(census).map(({ name, maximized }) => (maximized ? 0 - reference[name] : reference[name])),
        ),
      merge: (a, b) =>
        frontAmong(
          a.points.map((row, axis) => concatenated(row, b.points[axis])),
          a.corner,
        ),
      value({ points, corner }) {
        const [size, most] = [points[0].length, MAX_POINTS[points.length]];
        if (size <= most) return dominatedVolume(points, corner);
        throw new RangeError(
          `a front of ${grouped(size)} points is past the limit of ${grouped(most)} for ${points.length} objectives`,
        );
      },
    }),
});
