import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Forest } from "../../core/program/forest.ts";
import { Syntax } from "../../fit/algebra/syntax.ts";
import { Formula } from "../../fit/formula.ts";
import { DEFAULT_FUNCTIONS } from "../../fit/options.ts";
import { formulaPrimitives } from "../../fit/search/primitives.ts";
import { pairsIn } from "../../fit/templates/symmetry.ts";
import { TemplateSearch } from "../../fit/templates/template-search.ts";
import { sampleOf } from "../../fit/tuning/sample.ts";
import { dot, innerProducts } from "../../problems/regression/kernel/columns.ts";
import { columnsIn, tableOf } from "./formulas.ts";

const RANGES = { a: [1, 2], b: [3, 6], c: [-2, 3] };
const primitives = formulaPrimitives(DEFAULT_FUNCTIONS, Object.keys(RANGES));

function searchFor(law) {
  const { inputs, target } = tableOf(RANGES, 100, law);
  return new TemplateSearch(
    new Syntax(new Forest(primitives)),
    sampleOf({ inputs: inputs.map(({ values }) => values), target: target.values }),
    1,
    () => true,
  );
}

describe("templates", () => {
  it.each([
    ["a root", (a, b, c) => (c * b) / Math.sqrt(1 + (3 * a * a) / (b * b))],
    ["a tanh", (a, b, c) => c * c * Math.tanh((2 * a) / b)],
    ["a step", (a, b) => b / (Math.exp(a * b * 0.3) + 1)],
    ["a root of a sum", (a, b, c) => Math.sqrt(a * b + 2 * c * c)],
  ])("find a law with %s, and write it so that it holds beyond the rows", (_, law) => {
    const search = searchFor(law);
    search.advanceTo(500e6);
    const inputs = Object.entries(RANGES).map(([name, [min, max]]) => ({ name, min, max }));
    const formula = new Formula("y", inputs, search.formulas[0]);
    expect(formula.predict({ a: 7, b: 0.5, c: -4 })).toBeCloseTo(law(7, 0.5, -4), 6);
  });

  it("find the same however their work is handed out", () => {
    const [atOnce, inParts] = [0, 1].map(() => searchFor((a, b, c, noise) => a * b + Math.sin(c) + noise));
    atOnce.advanceTo(60e6);
    for (let part = 1; part <= 12; part++) inParts.advanceTo(5e6 * part);
    expect(inParts.formulas.join()).toBe(atOnce.formulas.join());
    expect(inParts.work).toBe(atOnce.work);
  });

  it("leave most of the time to evolution where neither sees a law", () => {
    const search = searchFor((a, b, _, noise) => a * b + noise);
    search.advanceTo(250e6, 0.5);
    expect(search.work).toBeLessThan(40e6);
    search.advanceTo(250e6, 0.001);
    expect(search.work).toBeGreaterThanOrEqual(50e6);
  });

  it("notice two columns that matter only by their difference", () => {
    const { inputs, target } = tableOf({ a: [1, 4], b: [1, 4], c: [1, 4] }, 200, (a, b, c) => b * b * Math.cos(a - c));
    expect(
      pairsIn(
        inputs.map(({ values }) => values),
        target.values,
      ),
    ).toMatchObject([{ left: 0, sign: "-", right: 2 }]);
  });

  it("get the same inner products from the kernel as from a plain loop", () => {
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 1100 }), (rows) => {
        const columns = columnsIn(
          [
            [-1, 1],
            [0, 5],
            [2, 3],
          ],
          rows,
        );
        const plain = columns.flatMap((a) => columns.map((b) => expect.closeTo(dot(a, b), 7)));
        expect(innerProducts(columns)).toEqual(plain);
      }),
      { numRuns: 20 },
    );
  });
});
