import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { planOf } from "../../../actors/experiment/plan.ts";
import { ANCESTORS } from "../../../core/population/columns.ts";
import { asFounders } from "../../../core/population/inheritance.ts";
import { tagged } from "../../../core/population/tags.ts";
import { Forest } from "../../../core/program/forest.ts";
import { PrimitiveSet } from "../../../core/program/primitives.ts";
import { Program } from "../../../core/program/program.ts";
import { parseInto } from "../../../core/program/text/text-form.ts";
import { commonestSubtrees } from "../../../metrics/measures/survey/commonest-subtrees.ts";
import * as survey from "../../../metrics/measures/survey/parts.ts";
import { surveyMeasures } from "../../../metrics/measures/survey/survey-measures.ts";
import { MeasureSet } from "../../../metrics/observers/measure-set.ts";
import { parity } from "../../../problems/boolean/parity.ts";
import { programTexts } from "../../arbitraries.ts";
import { mixedPrimitives, nodesOf, sum } from "../../plain-trees.ts";
import { expectFigures } from "../../runs.ts";
import { countsOf, plainSurvey } from "./plain.ts";

const constants = fc.constantFrom(0, 1);
const texts = programTexts(mixedPrimitives, { maxDepth: 4, constants });
const individual = fc.record({
  text: texts,
  fitness: fc.oneof(fc.nat(3), fc.double({ min: -50, max: 50, noNaN: true }).map(Math.fround), fc.constant(Infinity)),
  errors: fc.array(fc.constantFrom(0, 1, 1, 1, 0.1, 7.5, 1000, Infinity), { minLength: 3, maxLength: 3 }),
});
const populations = fc.array(individual, { minLength: 1, maxLength: 20, size: "max" });
const treeOf = ({ text }) => Program.parse(mixedPrimitives, text);

/** Both rounds, with each block as founders in a tagged forest of its own. */
function measured(measures, individuals, { cuts = [], seed = 1, reversed = false, primitives = mixedPrimitives } = {}) {
  const measureSet = new MeasureSet(measures);
  const starts = [...new Set([0, ...cuts.map((cut) => cut % individuals.length)])].sort((a, b) => a - b);
  const censuses = starts.map((first, block) => {
    const own = individuals.slice(first, starts[block + 1]);
    const forest = new Forest(primitives, true);
    const roots = Int32Array.from(own, ({ text }, place) => tagged(forest, parseInto(forest, text), first + place));
    const fitness = Float64Array.from(own, (one) => one.fitness);
    const cases = { errors: () => own.map(({ errors }) => Float64Array.from(errors)) };
    const founders = asFounders({ forest, roots, fitness }, [ANCESTORS], first);
    return { ...founders, cases, seed, generation: 0, deme: 0, first };
  });
  if (reversed) censuses.reverse();
  const shared = measureSet.mergeShares(censuses.map((census) => measureSet.share(census)));
  return measureSet
    .read(measureSet.merge(censuses.map((one) => measureSet.summarize(one, -1, shared))), Math.E)
    .strictly(measureSet.measures);
}

describe("the survey's measures", () => {
  it("agree with their definitions", () => {
    fc.assert(
      fc.property(populations, (individuals) => {
        const plain = individuals.map((one) => ({ ...one, program: treeOf(one) }));
        expectFigures(measured(surveyMeasures(), individuals), {
          ...plainSurvey(mixedPrimitives, plain),
          rootAncestors: individuals.length,
          nodeTags: sum(plain.map(({ program }) => program.size)),
        });
      }),
      { numRuns: 100 },
    );
  });

  it("merge, in any order, to the very bits of the whole, also from a sample", () => {
    const measures = [
      ...surveyMeasures().filter(({ share }) => !share),
      survey.pairwiseDistance({ sample: 4 }),
      survey.schemaMatches({ pattern: "(not _)" }),
    ];
    fc.assert(
      fc.property(populations, fc.array(fc.nat()), fc.boolean(), (individuals, cuts, reversed) => {
        expect(measured(measures, individuals, { cuts, reversed })).toEqual(measured(measures, individuals));
      }),
    );
  });

  it("count each tag once, in whatever words and forests it lies", () => {
    const { summarize, merge, value } = survey.nodeTags();
    const tag = fc.tuple(fc.constantFrom(0, 2 ** 32, 2e12), fc.nat(70)).map(([base, offset]) => base + offset);
    const summaryOf = (tags) => {
      const forest = new Forest(mixedPrimitives, true);
      forest.addConstant(1, 99);
      return summarize({ forest, roots: Int32Array.from(tags, (one) => forest.addConstant(0, one)) });
    };
    fc.assert(
      fc.property(fc.array(fc.array(tag, { maxLength: 60, size: "max" }), { minLength: 1, maxLength: 3 }), (lists) => {
        expect(value(lists.map(summaryOf).reduce(merge))).toBe(new Set(lists.flat().filter(Boolean)).size);
      }),
      { numRuns: 40 },
    );
  });

  it("refuse to tag more nodes than the limit", () => {
    const experiment = { problem: parity({ bits: 5 }), preset: "folino", initialDepth: [17, 17], population: 1000 };
    expect(planOf(experiment).tags).toBe(false);
    expect(() => planOf({ ...experiment, measures: [survey.nodeTags()] })).toThrow(
      "nodeTags, which can follow 50,000,000 nodes",
    );
  });

  it("estimate the pairwise distance without bias", () => {
    const individuals = ["x", "x", "x", "x", "x", "x", "(not x)", "(+ x x)", "0", "1"].map((text) => ({ text }));
    const estimate = (sample, seed) =>
      measured([survey.pairwiseDistance({ sample })], individuals, { seed }).pairwiseDistance;
    const estimates = Array.from({ length: 1000 }, (_, seed) => estimate(4, seed));
    expect(new Set(estimates).size).toBeGreaterThan(2);
    expect(Math.abs(sum(estimates) / 1000 - estimate(10, 0))).toBeLessThan(0.03);
  });

  it("correlate errors at both ends of the range", () => {
    const individuals = [1e-310, 1, 5e307].map((unit) => ({ text: "x", fitness: 1, errors: [0, unit, 3 * unit] }));
    expectFigures(measured([survey.behaviorCorrelation()], individuals), { behaviorCorrelation: 1 });
  });

  it("take a temperature and a tolerance", () => {
    const individuals = [1, 3].map((fitness) => ({ text: "x", fitness, errors: [0.01, 0.1 * fitness, 2] }));
    expectFigures(
      measured([survey.freeEnergy({ temperature: 5 }), survey.casesSolved({ tolerance: 0.1 })], individuals),
      {
        freeEnergy: 2 - 5 * Math.LN2,
        casesSolved: 2,
      },
    );
  });
});

describe("a schema", () => {
  const withWildcard = new PrimitiveSet([...mixedPrimitives.all, { name: "_", arity: 0 }]);
  const fits = (part, tree) =>
    part.name === "_" ||
    (part.name === tree.name &&
      part.value === tree.value &&
      part.children.every((child, slot) => fits(child, tree.children[slot])));

  it("counts the individuals that match it, at the root or anywhere", () => {
    const patterns = programTexts(withWildcard, { maxDepth: 2, constants });
    fc.assert(
      fc.property(populations, patterns, fc.boolean(), (individuals, pattern, rooted) => {
        const schema = Program.parse(withWildcard, pattern);
        const matches = (tree) => (rooted ? [tree] : nodesOf(tree)).some((node) => fits(schema, node));
        expect(measured([survey.schemaMatches({ pattern, rooted })], individuals)).toEqual({
          schemaMatches: individuals.map(treeOf).filter(matches).length,
        });
      }),
      { numRuns: 200 },
    );
  });

  it("lengthens its wildcard where a terminal has that name", () => {
    const schemas = ["(not _)", "(not __)"].map((pattern) => survey.schemaMatches({ pattern, name: pattern }));
    const found = measured(schemas, [{ text: "(not _)" }, { text: "(not x)" }], { primitives: withWildcard });
    expect(found).toEqual({ "(not _)": 1, "(not __)": 2 });
  });
});

describe("commonestSubtrees", () => {
  it("lists the highest counts of subtrees that are large enough", () => {
    fc.assert(
      fc.property(populations, fc.integer({ min: 1, max: 4 }), (individuals, minSize) => {
        const population = individuals.map((one) => ({ program: treeOf(one) }));
        const subtrees = population.flatMap(({ program }) => nodesOf(program)).filter(({ size }) => size >= minSize);
        const counts = countsOf(subtrees.map(String));
        const highest = [...counts.values()].sort((a, b) => b - a).slice(0, 5);
        const listed = commonestSubtrees({ primitives: mixedPrimitives }, population, { top: 5, minSize });
        expect(listed.map(({ count }) => count)).toEqual(highest);
        expect(listed.map(({ subtree }) => counts.get(String(subtree)))).toEqual(highest);
      }),
    );
  });
});
