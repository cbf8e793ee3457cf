import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { depthWeightedDistance, overlapDistance } from "../../../core/program/distances.ts";
import { Program } from "../../../core/program/program.ts";
import * as methods from "../../../core/selection/parts.ts";
import { programTexts } from "../../arbitraries.ts";
import { plainEditDistance1, plainEditDistance2, plainEkartNemeth, sum } from "../../plain-trees.ts";
import { expectOrder, primitives, shares } from "./candidates.ts";

const some = (individual) => fc.array(individual, { minLength: 2, maxLength: 10 });
const row = (value) => fc.array(value, { minLength: 4, maxLength: 4 });
const mean = (numbers) => sum(numbers) / numbers.length;

describe("fitness sharing", () => {
  const individual = fc.record({
    program: programTexts(primitives, { maxDepth: 3 }),
    fitness: fc.oneof(fc.integer({ min: -2, max: 6 }), fc.constantFrom(0.25, Infinity)),
  });

  it.each([
    ["its usual distance", undefined, (a, b) => plainEkartNemeth(primitives, a, b)],
    ["edit distance 1", overlapDistance(), plainEditDistance1],
    ["edit distance 2", depthWeightedDistance(), plainEditDistance2],
  ])("divides reward by the niche count under %s", (_, distance, plain) => {
    fc.assert(
      fc.property(some(individual), fc.constantFrom(0.5, 1, 4), (individuals, radius) => {
        const tree = ({ program }) => Program.parse(primitives, program);
        const valid = individuals.filter(({ fitness }) => fitness < Infinity);
        const ideal = Math.min(0, ...valid.map(({ fitness }) => fitness));
        const nicheCount = (one) => sum(valid.map((other) => Math.max(0, 1 - plain(tree(one), tree(other)) / radius)));
        const scores = individuals.map((one) =>
          valid.includes(one) ? -1 / (1 + one.fitness - ideal) / nicheCount(one) : Infinity,
        );
        expectOrder(methods.fitnessSharing({ size: 2, distance, radius }), individuals, scores);
      }),
      { numRuns: 50 },
    );
  });

  it("lets a loner beat a fitter crowd", () => {
    const crowd = Array(3).fill({ program: "(g x y)", fitness: 1 });
    expect(shares(methods.fitnessSharing({ size: 100 }), [...crowd, { program: "y", fitness: 4 }])[3]).toBe(1);
  });
});

describe("the methods that weigh cases", () => {
  const passOrFail = some(fc.record({ errors: row(fc.nat(1)) }));
  const solvers = (individuals, index) => individuals.filter(({ errors }) => errors[index] === 0).length;

  it("implicit sharing splits each case's reward among its solvers", () => {
    fc.assert(
      fc.property(passOrFail, (individuals) => {
        const reward = ({ errors }) => sum(errors.map((error, index) => (error ? 0 : 1 / solvers(individuals, index))));
        const scores = individuals.map((one) => -reward(one));
        expectOrder(methods.implicitSharing({ size: 2 }), individuals, scores);
      }),
    );
  });

  it("implicit sharing rewards real errors against the least, whatever their scale", () => {
    fc.assert(
      fc.property(some(row(fc.integer({ min: 1, max: 50 }))), fc.constantFrom(1e-200, 1, 1e200), (rows, scale) => {
        const rewards = rows.map((errors) => errors.map((error) => 1 / error));
        const scores = rewards.map((own) => -sum(own.map((one, index) => one / sum(rewards.map((all) => all[index])))));
        const individuals = rows.map((errors) => ({ errors: errors.map((error) => error * scale) }));
        expectOrder(methods.implicitSharing({ size: 2 }), individuals, scores);
      }),
    );
  });

  it("case weighting counts an error for less the more individuals solve its case", () => {
    fc.assert(
      fc.property(some(fc.record({ errors: row(fc.constantFrom(0, 0, 1, 2.5)) })), (individuals) => {
        const weighted = ({ errors }) => sum(errors.map((error, index) => error / (1 + solvers(individuals, index))));
        expectOrder(methods.caseWeighting({ size: 2 }), individuals, individuals.map(weighted));
      }),
    );
  });
});

describe.each([
  ["negative correlation", methods.negativeCorrelation, (own, all) => (own - mean(all)) ** 2],
  [
    "root-quartic correlation",
    methods.rootQuartic,
    (own, all) => Math.sqrt(mean(all.map((other) => (own - other) ** 4))),
  ],
])("%s", (_, create, novelty) => {
  const rankIn = (values) => (value) => sum(values.map((other) => (1 + Math.sign(value - other)) / 2));

  it("takes a share of the rank in novelty off the rank in fitness", () => {
    const individual = fc.record({ fitness: fc.integer({ min: -3, max: 3 }), outputs: row(fc.nat(1000)) });
    fc.assert(
      fc.property(fc.array(individual, { minLength: 3, maxLength: 10 }), (individuals) => {
        const column = (index) => individuals.map(({ outputs }) => outputs[index]);
        const bonuses = individuals.map(({ outputs }) => sum(outputs.map((own, index) => novelty(own, column(index)))));
        // Rounding may order equal bonuses either way.
        fc.pre(new Set(bonuses.map((bonus) => bonus.toPrecision(9))).size === bonuses.length);
        const fitness = individuals.map((one) => one.fitness);
        const scores = fitness.map((own, place) => rankIn(fitness)(own) - 0.7 * rankIn(bonuses)(bonuses[place]));
        expectOrder(create({ size: 2, weight: 0.7 }), individuals, scores);
      }),
    );
  });

  it("gives no bonus for outputs that are not finite, and none to the invalid", () => {
    const individuals = [
      ...Array(2).fill({ fitness: 1, outputs: [0] }),
      { fitness: 1, outputs: [5] },
      { fitness: 1, outputs: [Number.NaN] },
      { fitness: Infinity, outputs: [1e300] },
    ];
    expect(shares(create({ size: 200, weight: 100 }), individuals, { draws: 50 })).toEqual([0, 0, 1, 0, 0]);
  });
});
