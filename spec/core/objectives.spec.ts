import fc from "fast-check";
import { expect, it } from "vitest";
import { crowdedStandings } from "../../core/objectives/crowding.ts";
import { frontsOf, nondominated } from "../../core/objectives/dominance.ts";
import { dominatedVolume } from "../../core/objectives/hypervolume.ts";
import { hypervolume, nsga2 } from "../../parts.ts";
import { checkMeasure, checkSelection } from "../kit/index.ts";

const SIDE = 4;
/** On a small lattice, so that ties are common and a volume is a count. */
const clouds = fc.integer({ min: 2, max: 5 }).chain((width) =>
  fc.array(fc.array(fc.nat(SIDE - 1), { minLength: width, maxLength: width }), {
    minLength: 1,
    maxLength: 25,
    size: "max",
  }),
);
const rowsOf = (cloud) => cloud[0].map((_, axis) => Float64Array.from(cloud, (point) => point[axis]));
const covers = (a, b) => a.every((value, axis) => value <= b[axis]);
const ascending = (places) => places.toSorted((a, b) => a - b);

it("sorts points into the fronts that peeling by the definition gives", () => {
  fc.assert(
    fc.property(clouds, (cloud) => {
      const beats = (a, b) => covers(cloud[a], cloud[b]) && (a > b || !covers(cloud[b], cloud[a]));
      const expected = [];
      for (let left = [...cloud.keys()]; left.length > 0; left = left.filter((one) => !expected.at(-1).includes(one)))
        expected.push(left.filter((one) => !left.some((other) => beats(other, one))));
      expect(frontsOf(rowsOf(cloud), [...cloud.keys()]).map(ascending)).toEqual(expected);
      expect(ascending(nondominated(rowsOf(cloud), [...cloud.keys()].reverse()))).toEqual(expected[0]);
    }),
  );
});

it("gives as the hypervolume the number of dominated unit cubes", () => {
  fc.assert(
    fc.property(clouds, (cloud) => {
      const cubes = cloud[0].reduce((all) => all.flatMap((cube) => [0, 1, 2, 3].map((next) => [...cube, next])), [[]]);
      const dominated = cubes.filter((cube) => cloud.some((point) => covers(point, cube)));
      expect(dominatedVolume(rowsOf(cloud), Array(cloud[0].length).fill(SIDE))).toBe(dominated.length);
    }),
  );
});

it("ranks the ends of a front first, then the least crowded, in each objective's own direction", () => {
  const fitness = Float64Array.of(0, 1, 2, 8, 10, 9);
  const columns = [
    { name: "error", width: 1, direction: "minimize", values: fitness },
    { name: "gain", width: 1, direction: "maximize", values: Float64Array.of(0, 1, 2, 8, 10, 3) },
    { name: "level", width: 1, direction: "minimize", values: new Float64Array(6) },
  ];
  const standings = crowdedStandings({ roots: new Int32Array(6), fitness, columns });
  expect([...standings.keys()].sort((a, b) => standings[a] - standings[b])).toEqual([0, 4, 3, 2, 1, 5]);
});

it.each([2, 3, 4])("keeps the laws with %i objectives", (width) => {
  const all = Object.entries({ gain: "maximize", cost: "minimize", size: "minimize", reach: "maximize" }).slice(
    0,
    width,
  );
  const worst = { gain: -20.1, cost: 9.3, size: 30, reach: -0.7 };
  const options = { objectives: Object.fromEntries(all), runs: 20 };
  checkMeasure(hypervolume({ reference: Object.fromEntries(all.map(([name]) => [name, worst[name]])) }), options);
  checkSelection(nsga2(), options);
});
