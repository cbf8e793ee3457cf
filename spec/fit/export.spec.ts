import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { exportFormula } from "../../fit/export/export.ts";
import { loadModel, saveModel } from "../../fit/export/model-file.ts";
import { Formula } from "../../fit/formula.ts";
import { formulaPrimitives } from "../../fit/search/primitives.ts";
import { FUNCTION_NAMES } from "../../problems/regression/functions/index.ts";
import { parseTable } from "../../problems/table/parse-table.ts";
import { programTexts } from "../arbitraries.ts";
import { scratchFolder } from "../command.ts";
import { columnsIn, constants, valueAndDoubt } from "./formulas.ts";
import { hasPython, predictInJavaScript, predictInPython } from "./languages.ts";

const AWKWARD = [
  ...["N", "temp_%", "class", 'the "best"', "it's", "back\\slash", "Größe (m²)", "温度", "💧", "2x", "1e3", "a b"],
  ...["log", "square", "constant", "math", "Math", "row", "predict", "__proto__", "coding: ascii", "*/", "`$x`", "a,b"],
];
const ROWS = 8;

const trials = fc
  .uniqueArray(fc.constantFrom(...AWKWARD), { minLength: 4, maxLength: 4, selector: (name) => name.toLowerCase() })
  .chain(([target, ...names]) => {
    const numbers = fc.oneof(constants, fc.constantFrom(-0, -1, 2 / 3, 1e-9, -2.5e12, 1e21));
    const columns = columnsIn(
      [
        [-3, 3],
        [0.1, 9],
        [1, 2],
      ],
      ROWS,
    );
    const rows = Array.from({ length: ROWS }, (_, row) =>
      Object.fromEntries(names.map((name, at) => [name, columns[at][row]])),
    );
    const inputs = names.map((name) => ({ name, min: -3, max: 9 }));
    return programTexts(formulaPrimitives(FUNCTION_NAMES, names), { constants: numbers }).map((text) => ({
      formula: new Formula(target, inputs, text),
      rows,
    }));
  });

/** Wherever the formula has a value that rounding cannot spoil. Gives the number of such rows. */
function expectAgreement({ formula, rows }, predictions) {
  const doubts = rows.map((row) => valueAndDoubt(formula.program, row)[1]);
  const columns = formula.inputs.map(({ name }) => Float64Array.from(rows, (row) => row[name]));
  const wanted = formula.predictColumns(columns, rows.length);
  const agrees = (at) => doubts[at] === Infinity || Math.abs((predictions[at] ?? NaN) - wanted[at]) <= 2 * doubts[at];
  expect(
    rows.filter((_, at) => !agrees(at)),
    String(formula),
  ).toEqual([]);
  return doubts.filter(Number.isFinite).length;
}

const formulaOf = (text, ...names) =>
  new Formula(
    "y",
    names.map((name) => ({ name, min: 1, max: 2 })),
    text,
  );

describe("a formula, on random trees and awkward names,", () => {
  it("gives the same bits from a row, from a table and after being saved", async () => {
    const path = join(scratchFolder(), "model.json");
    await fc.assert(
      fc.asyncProperty(trials, async ({ formula, rows }) => {
        await saveModel(path, formula);
        const header = Object.keys(rows[0]).map((name) => `"${name.replaceAll('"', '""')}"`);
        const table = parseTable(
          [header, ...rows.map(Object.values)].map((cells) => cells.toReversed().join()).join("\n"),
        );
        expect([...(await loadModel(path)).predictTable(table)]).toEqual(rows.map((row) => formula.predict(row)));
      }),
      { numRuns: 30 },
    );
  });

  it("means the same in JavaScript", () => {
    fc.assert(
      fc.property(trials, (trial) => {
        expectAgreement(trial, predictInJavaScript(exportFormula(trial.formula, "js"), trial.rows));
      }),
      { numRuns: 150 },
    );
  });

  it.skipIf(!hasPython)("means the same in Python (needs python3 on the PATH)", () => {
    const drawn = fc.sample(trials, 150);
    const answers = predictInPython(drawn.map(({ formula, rows }) => [exportFormula(formula, "python"), rows]));
    const compared = drawn.reduce((sum, trial, at) => sum + expectAgreement(trial, answers[at]), 0);
    expect(compared).toBeGreaterThan(500);
  });

  it("means the same as it is shown", () => {
    fc.assert(
      fc.property(trials, (trial) => {
        const code = trial.formula.expression.replace(
          /"(?:[^"\\]|\\.)*"|[\d.]+(?:e[+-]\d+)?|[\p{L}_]+\(?|\^/gu,
          (token) => {
            if (token === "^") return "**";
            if (/^\d/.test(token)) return token;
            return token.endsWith("(") ? `Math.${token}` : `row[${token.startsWith('"') ? token : `"${token}"`}]`;
          },
        );
        expectAgreement(trial, trial.rows.map(new Function("row", `return ${code}`)));
      }),
      { numRuns: 150 },
    );
  });
});

describe("notation", () => {
  it.each([
    [
      "(- (* -2 a) (- a (* -3 a)))",
      "-2*a - (a - (-3*a))",
      "-2 \\cdot a - \\left(a - \\left(-3 \\cdot a\\right)\\right)",
    ],
    ["(/ (+ a 1) (* a (sqrt a)))", "(a + 1)/(a*sqrt(a))", "\\frac{a + 1}{a \\cdot \\sqrt{a}}"],
    [
      "(* 6.674e-11 (square (square (log a))))",
      "6.674e-11*log(a)^4",
      "6.674 \\times 10^{-11} \\cdot \\ln\\left(a\\right)^{4}",
    ],
    ["(+ (pow a (+ a 1)) -2)", "a^(a + 1) - 2", "a^{a + 1} - 2"],
    ["(exp (* -1 (square a)))", "exp(-(a^2))", "\\exp\\left(-\\left(a^{2}\\right)\\right)"],
    [`(pow a ${-2 / 3})`, "a^(-2/3)", "a^{-2/3}"],
    ["(square (/ a 2))", "(a/2)^2", "\\left(\\frac{a}{2}\\right)^{2}"],
  ])("writes %s", (text, plain, latex) => {
    expect(formulaOf(text, "a").expression).toBe(plain);
    expect(exportFormula(formulaOf(text, "a"), "latex")).toBe(`y = ${latex}\n`);
  });

  it("keeps a name as text in LaTeX", () => {
    const name = "\\input{x}_%$&#^~";
    expect(exportFormula(formulaOf(name, name), "latex")).toBe(
      "y = \\text{\\textbackslash{}input\\{x\\}\\_\\%\\$\\&\\#\\textasciicircum{}\\textasciitilde{}}\n",
    );
  });

  it("keeps a name with line ends inside its comment and its string", () => {
    const name = "a\nthrow 1\u2028throw 2\r";
    const code = exportFormula(formulaOf(JSON.stringify(name), name), "js");
    expect(predictInJavaScript(code, [{ [name]: 7 }])).toEqual([7]);
  });

  it.each(["(/ 1 (- a 1))", "(log (- a 1))", "(log (- a 2))", "(sqrt (- a 2))"])(
    "hides no protection in %s",
    (text) => {
      expect(formulaOf(text, "a").predict({ a: 1 })).toBeNaN();
    },
  );
});
