import fc from "fast-check";
import { expect, it } from "vitest";
import { depthWeightedDistance, ekartNemethDistance, overlapDistance } from "../../../core/program/distances.ts";
import { forEachPair } from "../../../core/selection/diversity/spacing.ts";
import { allPlaces, byProgram } from "../../../core/selection/groups.ts";
import { programTexts } from "../../arbitraries.ts";
import { candidates, primitives } from "./candidates.ts";

const crowd = fc.uniqueArray(programTexts(primitives, { maxDepth: 4 }), { minLength: 40, maxLength: 60 });

it.each([
  ["Ekárt and Németh's distance", ekartNemethDistance()],
  ["the same with codes that round", ekartNemethDistance({ k: 3, codes: { f: 0.1, g: 0.3, x: 0, y: 0.7 } })],
  ["the same with squares", ekartNemethDistance({ z: 2 })],
  ["edit distance 1", overlapDistance()],
  ["edit distance 2", depthWeightedDistance()],
])("under %s, the pairs within a radius are those that measuring every pair finds, in order", (_, distance) => {
  fc.assert(
    fc.property(crowd, fc.constantFrom(0.3, 1, 4, Infinity), (programs, radius) => {
      const [population] = candidates(programs.map((program) => ({ program })));
      const groups = byProgram(population, allPlaces(population));
      const roots = groups.map(([first]) => population.roots[first]);
      const between = distance(population.forest);
      const all = roots.flatMap((root, b) => roots.slice(0, b).map((other, a) => [a, b, between(other, root)]));
      const found = [];
      forEachPair(population, groups, distance, radius, (...pair) => found.push(pair));
      expect(found.join(" ")).toBe(all.filter(([, , apart]) => apart <= radius).join(" "));
    }),
    { numRuns: 15 },
  );
});
