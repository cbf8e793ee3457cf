import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { tagged } from "../../core/population/tags.ts";
import { blockOf, NEIGHBORHOODS } from "../../core/population/torus.ts";
import { Forest } from "../../core/program/forest.ts";
import { Program } from "../../core/program/program.ts";
import { parseInto } from "../../core/program/text/text-form.ts";
import { gridMeasures, paperMeasures } from "../../metrics/measures/paper-measures.ts";
import { deviation, mean, tally } from "../../metrics/measures/tally.ts";
import { MeasureSet } from "../../metrics/observers/measure-set.ts";
import { programTexts } from "../arbitraries.ts";
import { mixedPrimitives, plainMeasures } from "../plain-trees.ts";
import { expectFigures } from "../runs.ts";

const measureSet = new MeasureSet([...paperMeasures(), ...gridMeasures()]);
const texts = programTexts(mixedPrimitives, { maxDepth: 3, constants: fc.constantFrom(0, 1) });
const individual = fc.record({
  text: texts,
  fitness: fc.oneof(fc.nat(3), fc.double({ min: 0, max: 100, noNaN: true }), fc.constant(Infinity)),
});
const grids = fc
  .record({
    width: fc.integer({ min: 2, max: 5 }),
    height: fc.integer({ min: 1, max: 4 }),
    neighborhood: fc.constantFrom(...NEIGHBORHOODS),
  })
  .chain((grid) => {
    const size = grid.width * grid.height;
    const cuts = fc
      .uniqueArray(fc.integer({ min: 1, max: size - 1 }))
      .map((inner) => [0, ...inner.sort((a, b) => a - b), size]);
    return fc.record({
      grid: fc.constant(grid),
      cells: fc.array(individual, { minLength: size, maxLength: size }),
      best: texts,
      cuts,
    });
  });

/** Summarizes each block in a forest of its own, as its actor would. */
function summariesOf({ grid, cells, best }, cuts) {
  return cuts.slice(1).map((end, index) => {
    const block = blockOf(grid, cuts[index], end - cuts[index]);
    const forest = new Forest(mixedPrimitives);
    const roots = block.cells.map((cell) => parseInto(forest, cells[cell].text));
    const fitness = Float64Array.from(block.cells, (cell) => cells[cell].fitness);
    const own = { roots: roots.subarray(0, block.size), fitness: fitness.subarray(0, block.size) };
    const census = { forest, ...own, grid: { block, population: { forest, roots, fitness } } };
    return measureSet.summarize(census, parseInto(forest, best), measureSet.share(census));
  });
}

const valuesOf = (summaries, logBase) =>
  measureSet.read(measureSet.merge(summaries), logBase).byName(measureSet.measures);

describe("the papers' measures", () => {
  it("agree with their formulas", () => {
    fc.assert(
      fc.property(grids, fc.constantFrom(Math.E, 10), (sample, logBase) => {
        const individuals = sample.cells.map(({ text, fitness }) => ({
          program: Program.parse(mixedPrimitives, text),
          fitness,
        }));
        const expected = plainMeasures(mixedPrimitives, individuals, Program.parse(mixedPrimitives, sample.best), {
          logBase,
          grid: sample.grid,
        });
        expectFigures(valuesOf(summariesOf(sample, [0, sample.cells.length]), logBase), expected);
      }),
    );
  });

  it("give what a fresh forest gives, as programs and bests come and go through compactions", () => {
    const step = fc.record({ texts: fc.array(texts, { minLength: 3, maxLength: 3 }), compacts: fc.boolean() });
    const read = (forest, roots, best, generation, undivided = false) =>
      measureSet
        .readAlone({ forest, roots, fitness: new Float64Array(roots.length), generation, undivided }, best, 10)
        .byName(measureSet.measures);
    fc.assert(
      fc.property(fc.array(step, { minLength: 4, maxLength: 8 }), fc.boolean(), (steps, hasTags) => {
        const forest = new Forest(mixedPrimitives, hasTags);
        let roots = new Int32Array();
        for (const [generation, { texts, compacts }] of steps.entries()) {
          const born = texts.map((text, place) => tagged(forest, parseInto(forest, text), 3 * generation + place));
          roots = Int32Array.of(...roots.slice(2), ...born);
          if (compacts) forest.compact([roots]);
          const fresh = new Forest(mixedPrimitives);
          const copies = Int32Array.from(Program.detach(forest, roots), (program) => program.addTo(fresh));
          for (const best of [2, 0])
            expect(read(forest, roots, roots[best], generation, true)).toEqual(read(fresh, copies, copies[best], best));
        }
      }),
      { numRuns: 30 },
    );
  });

  it("merge, in any order, to the very bits of the whole", () => {
    fc.assert(
      fc.property(grids, (sample) => {
        const whole = valuesOf(summariesOf(sample, [0, sample.cells.length]), 10);
        expect(valuesOf(summariesOf(sample, sample.cuts), 10)).toEqual(whole);
        expect(valuesOf(summariesOf(sample, sample.cuts).reverse(), 10)).toEqual(whole);
      }),
    );
  });
});

it("a tally is what sorting and counting gives for numbers of any sign", () => {
  const number = fc.oneof(fc.double(), fc.constantFrom(-2, -1, -0, 0, 1, NaN, -NaN, Infinity, -Infinity));
  fc.assert(
    fc.property(fc.array(number, { maxLength: 30, size: "max" }), (numbers) => {
      const counts = new Map();
      for (const value of Float64Array.from(numbers, (x) => (Number.isNaN(x) ? Infinity : x + 0)).sort())
        counts.set(value, (counts.get(value) ?? 0) + 1);
      const tallied = tally(Float64Array.from(numbers));
      expect([[...tallied.values], [...tallied.counts]]).toEqual([[...counts.keys()], [...counts.values()]]);
    }),
  );
});

describe("a tally's mean and deviation", () => {
  const finite = fc.double({ noNaN: true, noDefaultInfinity: true });

  it("are finite whenever the values are", () => {
    fc.assert(
      fc.property(fc.array(finite, { minLength: 1 }), (values) => {
        const tallied = tally(Float64Array.from(values));
        expect([mean(tallied), deviation(tallied)].every(Number.isFinite)).toBe(true);
      }),
      { numRuns: 1000 },
    );
  });

  it("hold at both ends of the range, and give equal values no deviation at all", () => {
    const sd = (...values) => deviation(tally(Float64Array.from(values)));
    expect([sd(0, 2e300), sd(0, 2e-300), sd(0.1, 0.1, 0.1), sd(Infinity)]).toEqual([1e300, 1e-300, 0, Number.NaN]);
  });
});
