import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  depthWeightedDistance,
  ekartNemethDistance,
  ekartNemethOptions,
  originDistances,
  overlapDistance,
} from "../../core/program/distances.ts";
import { Forest } from "../../core/program/forest.ts";
import { Program } from "../../core/program/program.ts";
import { parseInto } from "../../core/program/text/text-form.ts";
import { quartic } from "../../problems/regression/quartic.ts";
import { programTexts } from "../arbitraries.ts";
import { mixedPrimitives, plainEditDistance1, plainEditDistance2, plainEkartNemeth } from "../plain-trees.ts";

describe("tree distances", () => {
  it("give the worked example's values", () => {
    const forest = new Forest(quartic().primitives);
    const [a, b, c] = ["(+ x (* x x))", "(+ (- x x) x)", "x"].map((text) => parseInto(forest, text));
    const pairs = (distance) => [distance(forest)(a, b), distance(forest)(a, c)];
    expect(pairs(overlapDistance())).toEqual([0.4, 1]);
    expect(pairs(depthWeightedDistance())).toEqual([2, 2.5]);
    expect(pairs(ekartNemethDistance())).toEqual([7.5, 10.5]);
    expect([...originDistances(forest, Int32Array.of(a, b, c), ekartNemethOptions.parse({}))]).toEqual([7.5, 7, 5]);
    expect(ekartNemethDistance({ codes: { x: 1, "+": 1 } })(forest)(a, c)).toBe(2.5);
  });

  it("agree with their definitions, before and after compaction", () => {
    const texts = fc.array(programTexts(mixedPrimitives, { maxDepth: 4, constants: fc.constantFrom(0, -0, 1) }), {
      minLength: 2,
      maxLength: 6,
    });
    const options = fc.record({ k: fc.constantFrom(1, 2, 3.5), z: fc.integer({ min: 1, max: 3 }) });
    fc.assert(
      fc.property(texts, options, (list, { k, z }) => {
        const forest = new Forest(mixedPrimitives);
        const check = (roots) => {
          const programs = Program.detach(forest, roots);
          for (const [i, a] of programs.entries()) {
            for (const [j, b] of programs.entries()) {
              const found = [overlapDistance(), depthWeightedDistance(), ekartNemethDistance({ k, z })].map((of) =>
                of(forest)(roots[i], roots[j]),
              );
              expect(found).toEqual([
                plainEditDistance1(a, b),
                plainEditDistance2(a, b),
                plainEkartNemeth(mixedPrimitives, a, b, { k, z }),
              ]);
            }
          }
        };
        const roots = Int32Array.from(list, (text) => parseInto(forest, text));
        check(roots);
        forest.compact([roots.subarray(1)]);
        check(roots.subarray(1));
      }),
    );
  });
});
