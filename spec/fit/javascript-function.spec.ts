import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { Formula } from "../../fit/formula.ts";
import { defineRegressionFunction, exportFormula, fit, loadModel, regression, saveModel, score } from "../../index.ts";
import { scratchFolder, skerry } from "../command.ts";
import { tableOf } from "./formulas.ts";
import { predictInJavaScript } from "./languages.ts";

const softsign = defineRegressionFunction({
  name: "softsign",
  apply: (x) => x / (1 + Math.abs(x)),
  code: { js: (x) => `${x} / (1 + Math.abs(${x}))` },
});
const data = tableOf({ x: [-4, 4] }, 40, (x) => (3 * (2 * x + 1)) / (1 + Math.abs(2 * x + 1)));

describe("a function of the user's own", () => {
  it("is found and tuned by fit, and reaches a model and an export", async () => {
    const { formula } = await fit(data, {
      functions: [softsign],
      loss: "squared",
      maxSize: 12,
      seed: 1,
      generations: 3,
    });
    expect(formula.predict({ x: 49.5 })).toBeCloseTo(300 / 101, 5);
    expect(predictInJavaScript(exportFormula(formula, "js"), [{ x: 49.5 }])).toEqual([expect.closeTo(300 / 101, 5)]);
    expect(exportFormula(formula, "latex")).toContain("\\operatorname{softsign}");
    expect(() => exportFormula(formula, "python")).toThrow("say how to write it, with code: { python");

    const path = join(scratchFolder(), "model.json");
    await saveModel(path, formula);
    expect(await loadModel(path, { functions: [softsign] })).toEqual(formula);
    await expect(loadModel(path)).rejects.toThrow('calls your own function "softsign"');
    const impostor = defineRegressionFunction({ name: "softsign", apply: (x) => x });
    await expect(loadModel(path, { functions: [impostor] })).rejects.toThrow("other values");
  });

  it("takes constants and columns on either side", () => {
    const less = defineRegressionFunction({ name: "less", apply: (a, b) => a - b });
    const problem = regression({ ...data, functions: ["-", less], constants: true });
    const text = "(less (less 2 x) (less (less x 0.5) (less 3 1)))";
    expect(score(problem, text)).toEqual(score(problem, text.replaceAll("less", "-")));
  });

  it("gives one run in process and on threads, from an experiment's module", { tags: "slow" }, async () => {
    const cwd = scratchFolder();
    writeFileSync(
      join(cwd, "experiment.ts"),
      `import { defineRegressionFunction, islands, regression } from "skerry";
      const cube = defineRegressionFunction({ name: "cube", apply: (x) => x * x * x });
      const problem = regression({ inputs: [{ name: "x", values: [1, 2, 3] }], target: { name: "y", values: [3, 9, 31] }, functions: ["+", cube] });
      export default { problem, model: islands({ count: 2 }), population: 20, generations: 2, seed: 1 };`,
    );
    const generations = async (threads) =>
      (await skerry(`run experiment.ts --json --threads ${threads}`, { cwd })).stdout.match(
        /^.*"type":"generation".*/gm,
      );
    const inProcess = await generations(1);
    expect(inProcess).toHaveLength(3);
    expect(await generations(2)).toEqual(inProcess);
  });

  it("is refused, or named, when it goes wrong", async () => {
    const called = (apply) =>
      new Formula("y", [{ name: "x" }], "(f x)", [defineRegressionFunction({ name: "f", apply })]);
    expect(() => called((x) => `${x}`).predict({ x: 2 })).toThrow("your function f(2) failed: it must give a number");
    expect(() => called((x) => called((y) => y).predict({ x })).predict({ x: 2 })).toThrow(
      "while one is being evaluated",
    );
    expect(called((_) => 1).predict({ x: NaN })).toBeNaN();
    expect(() => called(() => 1)).toThrow("must have one or two parameters");
    expect(() => defineRegressionFunction({ name: "sin", apply: (x) => x })).toThrow("built-in");
    await expect(fit(data, { functions: [Math.tan] })).rejects.toThrow("must be made by defineRegressionFunction");
    await expect(fit(data, { functions: [softsign], threads: 2 })).rejects.toThrow("runs only in this process");
  });
});
