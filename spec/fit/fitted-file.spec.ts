import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { describe, expect, it } from "vitest";
import { exportFormula } from "../../fit/export/export.ts";
import { loadModel, saveModel } from "../../fit/export/model-file.ts";
import { fit } from "../../fit/fit.ts";
import { Formula } from "../../fit/formula.ts";
import { parseTable } from "../../problems/table/parse-table.ts";
import { trainingData } from "../../problems/table/training-data.ts";
import { scratchFolder } from "../command.ts";
import { hasPython, predictInJavaScript, predictInPython } from "./languages.ts";

const FILE = `\uFEFF# x,"mass
(kg)", rate ,cost,ok,alloy,y
0.5,2,5%,"$1,200.50",True,zinc,1
0.25,3,12.5%,($30),False,"the ""best""",2
0.75,5,0%,$7,yes, zinc.,4
0.5,7,1%,"$2,000",FALSE,,3
0.1,4,2%,$1,True,"the ""best""",7
,1,3%,$5,False,NA,5
`;
const EVERY_FUNCTION = `(+ (+ (+ x "mass (kg)") (- (* rate cost) (* 10 ok)))
  (+ (+ (* 100 "alloy=zinc") (* 1000 "alloy=blank")) (+ "alloy=the \\"best\\""
  (+ (/ (+ (* -1 (square x)) (* (pow x 0.6666666666666666) (pow (sqrt (exp x)) -1.5e-7))) (max (sin x) (cos x))) (* (min (asin x) (acos x)) (abs (tanh (atan (square (log x))))))))))`;

const table = parseTable(FILE);
const { inputs } = trainingData(table, { target: "y" });
const formula = new Formula(
  "y",
  inputs.map(({ name, source }) => ({ name, source, min: 0, max: 1 })),
  EVERY_FUNCTION,
);
const predictions = [...formula.predictTable(table)].map((value) =>
  Number.isNaN(value) ? NaN : expect.closeTo(value, 9),
);
const rowsOf = (text) => Papa.parse(text, { header: true, skipEmptyLines: true }).data;

function inFolder(files, program, ...args) {
  const cwd = scratchFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  return execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" }).trim().split(/\r?\n/);
}
const hasModule = (name) =>
  spawnSync("python3", ["-c", `import importlib.util as u; assert u.find_spec("${name}")`]).status === 0;

describe("on the very file that was fitted, the export", () => {
  it("to JavaScript gives the predictions from text, and refuses what it cannot read", () => {
    const code = exportFormula(formula, "js");
    const rows = rowsOf(FILE);
    expect(predictions.filter(Number.isNaN)).toHaveLength(1);
    expect(predictInJavaScript(code, rows)).toEqual(predictions);
    expect(() => predictInJavaScript(code, [{ ...rows[0], alloy: "gold" }])).toThrow('"gold" is not among');
    expect(() => predictInJavaScript(code, [{ ...rows[0], cost: "1,5" }])).toThrow('"1,5" is not a number');
    expect(() => predictInJavaScript(code, [{}])).toThrow("there is no column");
  });

  it("to JavaScript reads decimal commas", () => {
    const text = "a;y\n1.234,5;1\n2.000;2\n0,125;4";
    const [{ source }] = trainingData(parseTable(text), { target: "y" }).inputs;
    const doubled = new Formula("y", [{ name: "a", min: 0, max: 1, source }], "(+ a a)");
    expect(predictInJavaScript(exportFormula(doubled, "js"), rowsOf(text))).toEqual([2469, 4000, 0.25]);
  });

  const BY_ROW = "map(model.predict, csv.DictReader(open('t.csv', encoding='utf8', newline='')))";
  for (const [language, module, answers] of [
    ["python", "csv", BY_ROW],
    ["sympy", "sympy", BY_ROW],
    ["numpy", "pandas", "model.predict(pandas.read_csv('t.csv'))"],
  ]) {
    it.skipIf(!hasModule(module))(`to ${language} gives the predictions (needs Python's ${module})`, () => {
      const files = { "t.csv": FILE, "model.py": exportFormula(formula, language) };
      const printed = inFolder(files, "python3", "-c", `import csv, model, ${module}; print(*${answers}, sep="\\n")`);
      expect(printed.map(Number)).toEqual(predictions);
    });
  }

  it.skipIf(!hasPython)("to Python knows the category None, which pandas reads as nan (needs python3)", () => {
    const jobFor = (text) => {
      const input = trainingData(parseTable(text), { target: "y" }).inputs.find(({ name }) => name === "dose=None");
      const code = exportFormula(new Formula("y", [{ ...input, min: 0, max: 1 }], '(+ "dose=None" 5)'), "python");
      return [`${code}own = predict\npredict = lambda _: own({"dose": math.nan})`, [{}]];
    };
    const text = "dose,y\nNone,1\nlow,2\nNone,3\nlow,4";
    expect(predictInPython([text, `${text}\nNA,9`].map(jobFor))).toEqual([[6], [null]]);
  });

  it.skipIf(spawnSync("ssconvert", ["--version"]).status !== 0)("to a spreadsheet gives them (needs Gnumeric)", () => {
    const [header, ...rows] = Papa.parse(FILE.trim()).data;
    const first = exportFormula(formula, "spreadsheet").trim();
    const filled = rows.map((row, at) => [...row, first.replace(/\b([A-G])2\b/g, `$1${at + 2}`)]);
    const files = { "t.csv": Papa.unparse([[...header, "prediction"], ...filled]) };
    const printed = inFolder(files, "ssconvert", "--recalc", "-T", "Gnumeric_stf:stf_csv", "t.csv", "fd://1");
    expect(rowsOf(printed.join("\n")).map(({ prediction }) => Number(prediction))).toEqual(predictions);
  });
});

describe("a saved fit", () => {
  it("predicts from the column of text with any formula of its front, and refuses a new category", async () => {
    const rows = Array.from({ length: 24 }, (_, row) => [
      row + 1,
      ["tin", "zinc", "lead"][row % 3],
      2 * (row + 1) + (row % 3 === 1 ? 30 : 0),
    ]);
    const result = await fit(trainingData(parseTable(`x,alloy,y\n${rows.join("\n")}`), { target: "y" }), {
      seed: 1,
      generations: 1,
      functions: ["+", "*"],
      maxSize: 9,
      loss: "squared",
      threads: 1,
    });
    const path = join(scratchFolder(), "model.json");
    await saveModel(path, result);
    const chosen = await loadModel(path);
    expect([...chosen.predictTable(parseTable("Alloy,x\nzinc,1\ntin,2\n,3"))]).toEqual([32, 4, NaN]);
    expect(chosen.predict({ alloy: "zinc", x: 0 })).toBe(30);
    expect(() => chosen.predictTable(parseTable("alloy,x\ntin,1\ngold,2", "new.csv"))).toThrow(
      'new.csv, line 3, column "alloy": "gold" is not among the categories that were fitted, which are "lead", "tin", "zinc"',
    );
    expect(result.front.length).toBeGreaterThan(1);
    for (const { size, formula } of result.front) expect(await loadModel(path, { size })).toEqual(formula);
    await saveModel(path, result.formula);
    await expect(loadModel(path, { size: 1 })).rejects.toThrow(`whose sizes are ${result.size}`);
  });

  it("of version 1 still takes 5% for 5, in its exports too and after it is saved again", async () => {
    const old = await loadModel("spec/release/stored/model/model.json");
    const text = "length,swing\n7%,0.5";
    const wanted = old.predict({ length: 7, swing: 0.5 });
    const path = join(scratchFolder(), "model.json");
    await saveModel(path, old);
    expect(JSON.parse(readFileSync(path, "utf8")).version).toBe(2);
    for (const model of [old, await loadModel(path)])
      expect([...model.predictTable(parseTable(text))]).toEqual([wanted]);
    expect(predictInJavaScript(exportFormula(old, "js"), rowsOf(text))).toEqual([expect.closeTo(wanted, 12)]);
  });
});
