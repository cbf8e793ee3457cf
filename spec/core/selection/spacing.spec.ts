import fc from "fast-check";
import { expect, it } from "vitest";
import { tagged } from "../../../core/population/tags.ts";
import { depthWeightedDistance, ekartNemethDistance, overlapDistance } from "../../../core/program/distances.ts";
import { Forest } from "../../../core/program/forest.ts";
import { parseInto } from "../../../core/program/text/text-form.ts";
import { forEachPair } from "../../../core/selection/diversity/spacing.ts";
import { allPlaces, byProgram } from "../../../core/selection/groups.ts";
import { programTexts } from "../../arbitraries.ts";
import { mixedPrimitives } from "../../plain-trees.ts";

const texts = programTexts(mixedPrimitives, { maxDepth: 4, constants: fc.constantFrom(0, -0, 1) });
// Drawing programs takes longer than measuring them, so each crowd is a part of one pool.
const pool = fc.sample(texts, { numRuns: 200, seed: 1 });
const crowd = fc.shuffledSubarray(pool, { minLength: 100, maxLength: 120 });

it.each([
  ["Ekárt and Németh's distance", ekartNemethDistance()],
  ["the same with codes that round", ekartNemethDistance({ k: 3, codes: { not: 0.1, if: 0.3, x: 0, constant: 0.7 } })],
  ["the same with squares", ekartNemethDistance({ z: 2 })],
  ["edit distance 1", overlapDistance()],
  ["edit distance 2", depthWeightedDistance()],
])("under %s, the pairs within a radius are those that measuring every pair finds, in order", (_, distance) => {
  fc.assert(
    fc.property(crowd, fc.constantFrom(0.3, 1, 4, Infinity), fc.boolean(), (programs, radius, hasTags) => {
      const forest = new Forest(mixedPrimitives, hasTags);
      const roots = Int32Array.from(programs, (text, place) => tagged(forest, parseInto(forest, text), place));
      const population = { forest, roots };
      const groups = byProgram(population, allPlaces(population));
      const between = distance(forest);
      const expected = groups.map(([one], a) =>
        groups.flatMap(([other], b) => {
          const apart = between(roots[one], roots[other]);
          return a !== b && apart < radius ? [b, apart] : [];
        }),
      );
      const found = groups.map(() => []);
      forEachPair(population, groups, distance, radius, (a, b, apart) => {
        found[a].push(b, apart);
        found[b].push(a, apart);
      });
      expect(found.join("\n")).toBe(expected.join("\n"));
    }),
    { numRuns: 8 },
  );
});
