import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Program } from "../../core/program/program.ts";
import { finalFrontOf } from "../../fit/choice/final-front.ts";
import { outliersAmong } from "../../fit/choice/outliers.ts";
import { fit } from "../../fit/fit.ts";
import { checkedFitOptions } from "../../fit/options.ts";
import { formulaPrimitives } from "../../fit/search/primitives.ts";
import { Task } from "../../fit/task.ts";
import { columnsIn, tableOf } from "./formulas.ts";

const quick = { seed: 1, generations: 0, threads: 1 };

/** What `fit` makes of these formulas, had its search found them. */
function choiceAmong(data, texts, options = {}) {
  const task = new Task(data, checkedFitOptions({ seed: 1, ...options }));
  const primitives = formulaPrimitives(task.functions, task.names);
  const outcome = finalFrontOf(
    task,
    texts.map((text) => Program.parse(primitives, text)),
  );
  return {
    ...outcome,
    chosen: String(outcome.choice.program),
    offered: outcome.front.map(({ program }) => program).join(),
  };
}

describe("fit's defaults", () => {
  it("name outliers, and neither bend to them nor spike at them", async () => {
    const data = tableOf({ a: [0, 9] }, 40, (a, noise) => 3 * a - 4 + noise / 2);
    data.target.values[7] += 300;
    data.target.values[21] -= 90;
    const { formula, outliers, size } = await fit(data, { ...quick, maxSize: 15 });
    expect(outliers).toEqual([7, 21]);
    expect(size).toBe(5);
    expect(formula.predict({ a: 9 })).toBeCloseTo(23, 0);
  });

  it("see no outliers in noise that is even, or that grows with the target", () => {
    fc.assert(
      fc.property(fc.nat(), fc.integer({ min: 20, max: 300 }), fc.constantFrom(0, 2), (seed, rows, growth) => {
        const [predictions, a, b] = columnsIn(
          [
            [1, 10],
            [-1, 1],
            [-1, 1],
          ],
          rows,
          seed,
        );
        const misses = predictions.map((size, row) => (a[row] + b[row]) * size ** (growth / 2));
        expect(outliersAmong(misses, predictions, 0)).toEqual([]);
      }),
    );
  });

  it("fit a target of many orders at its bottom too, if its errors are relative", async () => {
    const data = tableOf({ a: [0, 20] }, 50, (a, noise) => 5 * Math.exp(-0.7 * a) * (1 + noise / 10));
    const { formula, loss, training } = await fit(data, { ...quick, functions: ["+", "*", "exp"], maxSize: 10 });
    expect(loss).toBe("relative");
    expect(training.relativeError).toBeLessThan(0.08);
    expect(formula.predict({ a: 20 }) / (5 * Math.exp(-14))).toBeCloseTo(1, 1);
  });

  it("keep to squares for such a target if its errors are all of one size", () => {
    const data = tableOf({ a: [1, 10] }, 80, (a, noise) => a ** 3 + noise / 2);
    expect(choiceAmong(data, ["(* a (square a))"]).loss).toBe("squared");
  });

  it("offer no sine that the rows cannot follow, even one that fits exactly", () => {
    const texts = ["(sin (* 40 a))", "(sin (* 2 a))"];
    const wave = (frequency) => tableOf({ a: [0, 5] }, 30, (a) => Math.sin(frequency * a));
    expect(choiceAmong(wave(40), texts.slice(0, 1)).offered).not.toContain("sin");
    expect(choiceAmong(wave(2), texts).chosen).toBe("(sin (* 2 a))");
  });

  it("offer no formula that shoots up between two rows", () => {
    const a = Array.from({ length: 21 }, (_, row) => row);
    const values = a.map((x) => x + 1 / ((x - 10.5) ** 2 + 0.001) + 0.05 * Math.cos(x * x));
    const data = { inputs: [{ name: "a", values: a }], target: { name: "y", values } };
    const { offered } = choiceAmong(data, ["(+ a (/ 1 (+ (square (- a 10.5)) 0.001)))", "a"], {
      loss: "squared",
      holdOut: 0,
    });
    expect(offered).not.toContain("/");
  });

  it("say when nothing beats the mean", async () => {
    const data = tableOf({ a: [0, 1], b: [0, 1] }, 30, (_, __, noise) => 5 + noise);
    expect(await fit(data, { ...quick, maxSize: 12 })).toMatchObject({ beatsMean: false, size: 1 });
  });

  it("allow a pole that no row comes near, though the ranges overlap, and no other", () => {
    const apart = tableOf({ a: [1, 9], b: [1, 3] }, 60, (a, gap) => a / gap);
    const [a, b] = apart.inputs.map(({ values }) => values);
    for (const row of b.keys()) b[row] += a[row];
    expect(choiceAmong(apart, ["(/ a (- b a))"]).chosen).toBe("(/ a (- b a))");
    const across = tableOf({ a: [1, 9], b: [1, 9] }, 60, (a, b) => a / (b - a));
    expect(choiceAmong(across, ["(/ a (- b a))"]).offered).not.toContain("/");
  });

  it("find a decay in Unix time, and get its limit right", { tags: "slow" }, async () => {
    const data = tableOf({ t: [1.6e9, 1.6e9 + 3000] }, 40, (t) => 7 + 30 * Math.exp((1.6e9 - t) / 800));
    const { formula, ending } = await fit(data, { seed: 1, threads: 1 });
    expect(ending).toBe("solved");
    expect(formula.predict({ t: 1.6e9 + 86_400 })).toBeCloseTo(7, 6);
  });

  it("call no close approximation exact", async () => {
    const data = tableOf({ a: [0.1, 0.3] }, 60, (a) => Math.tan(a));
    const start = ["a + 0.33*a*a*a + 0.13*a*a*a*a*a + 0.05*a*a*a*a*a*a*a"];
    const { training, ending } = await fit(data, { ...quick, functions: ["+", "*"], start });
    expect(training.rmse).toBeLessThan(1e-7);
    expect(ending).toBe("finished");
  });

  it("snap constants to whole numbers, halves and π, and write a power as a power", () => {
    const data = tableOf({ a: [1, 3], b: [1, 3] }, 50, (a, b) => (a * Math.sqrt(a)) / (4 * Math.PI * b ** 3));
    const { chosen, choice } = choiceAmong(data, ["(/ (* 0.1 (pow a 1.4)) (* b (square b)))"]);
    expect(chosen).toBe(`(/ (* ${1 / (4 * Math.PI)} (pow a 1.5)) (pow b 3))`);
    expect(choice.constants).toMatchObject([{ form: "1/(4π)" }]);
  });

  it("take no constant for a third or a sixth that is merely near to one", () => {
    const steep = tableOf({ a: [1, 1.05] }, 40, (a, noise) => a ** 31.67 + noise / 20);
    const line = tableOf({ a: [1, 9] }, 40, (a, noise) => 2.165 * a + noise / 3);
    expect(choiceAmong(steep, ["(pow a 31.6)"]).offered).not.toMatch(/\d{9}/);
    expect(choiceAmong(line, ["(* 2.1 a)"]).offered).not.toMatch(/\d{9}/);
  });

  it("give a constant chance the standard error of a share", () => {
    const data = tableOf({ a: [0, 1] }, 100, (_, noise) => Number(noise < 0.5));
    const { program, constants } = choiceAmong(data, [], { holdOut: 0 }).choice;
    const { value } = program;
    expect(constants).toEqual([{ value, standardError: expect.closeTo(Math.sqrt((value * (1 - value)) / 100), 2) }]);
  });

  it("give a line the standard errors of the textbook", () => {
    const data = tableOf({ a: [0, 10] }, 40, (a, noise) => 3 * a + 5 + noise);
    const [a, y] = [data.inputs[0].values, data.target.values];
    const [slope, intercept] = choiceAmong(data, ["(+ (* 2 a) 2)"], { holdOut: 0 }).choice.constants;
    const total = (summand) => a.reduce((sum, x, row) => sum + summand(x, y[row]), 0);
    const noise = total((x, y) => (y - slope.value * x - intercept.value) ** 2) / 38;
    const spread = total((x) => (x - total((x) => x) / 40) ** 2);
    expect(slope.standardError).toBeCloseTo(Math.sqrt(noise / spread), 8);
    expect(intercept.standardError).toBeCloseTo(Math.sqrt((noise * total((x) => x * x)) / 40 / spread), 8);
  });
});
